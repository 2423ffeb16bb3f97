import type { Ecosystem } from '../ecosystem';

export const make: Ecosystem = {
  name: 'make',
};
