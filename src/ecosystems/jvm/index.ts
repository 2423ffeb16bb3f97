import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const jvm: Ecosystem = {
  name: 'jvm',
  languages,
};
