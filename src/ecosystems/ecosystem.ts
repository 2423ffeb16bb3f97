import type { Language } from './language';

/** All that is particular to one language or build system. */
export interface Ecosystem {
  name: string;
  languages?: Language[];
}
