import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const php: Ecosystem = {
  name: 'php',
  languages,
};
