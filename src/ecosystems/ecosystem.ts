/** All that is particular to one language or build system. */
export interface Ecosystem {
  name: string;
}
