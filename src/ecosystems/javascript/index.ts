import type { Ecosystem } from '../ecosystem';

export const javascript: Ecosystem = {
  name: 'javascript',
};
