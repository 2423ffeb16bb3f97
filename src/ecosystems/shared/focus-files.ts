import type { Source } from '../tool';

/** A `focus` for a runner that is handed files. What failed outside a test may be in a file that is no test. */
export const filesOfTests: NonNullable<Source['focus']> = (failures, files) =>
  failures.every(({ kind }) => kind === 'test') && files.every((file) => file !== undefined) ? [...files] : undefined;
