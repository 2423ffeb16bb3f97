import { BULK_MARK } from './bulk';
import type { FileChange } from './change';
import { rawOf } from './lines';

/** What a model sees in place of a secret. */
export const MASKED = '[masked]';

/** Either kind of mark that stands for text which is hidden from the model. */
export const MARK = new RegExp(`${MASKED.replace(/[[\]]/g, '\\$&')}|${BULK_MARK.source}`, 'g');

/** Where the changes write a mark, if they do. Those that a project already spells out may stay or move. */
export function findGainedMark(changes: readonly FileChange[]): { path: string; mark: string } | undefined {
  const marksIn = (bytes: Uint8Array | null): string[] => rawOf(bytes).match(MARK) ?? [];
  const spare = new Map<string, number>();
  const add = (mark: string, count: number): number => spare.set(mark, (spare.get(mark) ?? 0) + count).get(mark) ?? 0;
  for (const { before, after } of changes) {
    for (const mark of marksIn(before)) add(mark, 1);
    for (const mark of marksIn(after)) add(mark, -1);
  }
  const mark = [...spare].find(([, count]) => count < 0)?.[0];
  const count = (bytes: Uint8Array | null): number => marksIn(bytes).filter((one) => one === mark).length;
  const gaining = mark && changes.find(({ before, after }) => count(after) > count(before));
  return gaining ? { path: gaining.path, mark } : undefined;
}
