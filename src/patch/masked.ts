import type { FileChange } from './change';
import { rawOf } from './lines';

/** What a model sees in place of a secret. */
export const MASKED = '[masked]';

/** The file, if any, where the changes write the mask. Those that a project already spells out may stay or move. */
export function fileGainingMask(changes: readonly FileChange[]): string | undefined {
  const count = (bytes: Uint8Array | null): number => rawOf(bytes).split(MASKED).length;
  const gains = changes.map(({ before, after }) => count(after) - count(before));
  return gains.reduce((sum, gain) => sum + gain, 0) > 0
    ? changes[gains.findIndex((gain) => gain > 0)]?.path
    : undefined;
}
