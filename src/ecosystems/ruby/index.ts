import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const ruby: Ecosystem = {
  name: 'ruby',
  languages,
};
