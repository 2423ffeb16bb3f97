import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const javascript: Ecosystem = {
  name: 'javascript',
  languages,
};
