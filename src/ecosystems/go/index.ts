import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const go: Ecosystem = {
  name: 'go',
  languages,
};
