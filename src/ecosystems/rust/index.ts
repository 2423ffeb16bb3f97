import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const rust: Ecosystem = {
  name: 'rust',
  languages,
};
