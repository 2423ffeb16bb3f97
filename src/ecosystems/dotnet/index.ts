import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const dotnet: Ecosystem = {
  name: 'dotnet',
  languages,
};
