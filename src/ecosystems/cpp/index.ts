import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const cpp: Ecosystem = {
  name: 'cpp',
  languages,
};
