import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const python: Ecosystem = {
  name: 'python',
  languages,
};
