import { listOf } from '../../events/wording';
import type { GitState } from '../../workspace/git-state';
import { frame } from '../frame';
import { withoutHiddenNames } from '../hidden-names';
import { LIMITS } from '../limits';
import type { Reader, SourceFile } from '../reader';
import { type Section, linesWithin } from '../section';
import { clipLine, linesOf, numbersIn } from '../text';

const MOST_FILES = 40;
const LINES_AROUND = 3;
const SIDES: Record<string, string> = {
  DD: 'deleted on both sides',
  DU: 'deleted on the HEAD side, changed on the other',
  UD: 'changed on the HEAD side, deleted on the other',
  AU: 'added on the HEAD side',
  UA: 'added on the other side',
};

/** Says that a merge or the like is under way, and shows its conflicts. A stash can leave conflicts too. */
export async function addMerge(
  section: Section,
  { changed, unfinished }: GitState,
  bytes: number,
  reader: Reader,
): Promise<void> {
  const unmerged = changed.filter(({ path, conflict }) => conflict && reader.allows(path));
  if (!unfinished && !unmerged.length) return;
  const read = await Promise.all(
    unmerged.slice(0, MOST_FILES).map(async ({ path, conflict = '' }) => {
      const file = await reader.tryRead(path, LIMITS.rankedFileBytes);
      const lines = file ? conflictLines(file) : [];
      const state = SIDES[conflict] ?? (lines.length ? 'has conflict markers' : file ? 'no markers left' : 'not shown');
      return { file, lines, said: `${path} (${state})` };
    }),
  );
  const names = [...read.map(({ said }) => said), ...unmerged.slice(MOST_FILES).map(({ path }) => path)];
  const message = clipLine(withoutHiddenNames(reader.mask(unfinished?.message ?? ''), reader), 200);
  const told = [
    unfinished ? `A ${unfinished.what} is in progress${message && `: ${message}`}` : '',
    unfinished?.what === 'rebase' ? "HEAD is the new base, and the other side is the user's commit." : '',
    names.length ? `Unmerged: ${listOf(names, MOST_FILES)}` : '',
  ];
  section.parts.push(frame('git', {}, told.filter(Boolean).join('\n')));
  const marked = read.filter(({ lines }) => lines.length);
  const limit = section.size + bytes;
  for (const [index, { file, lines }] of marked.entries()) {
    const share = (limit - section.size) / Math.min(marked.length - index, 4);
    if (file) section.addUnseen({ file, reason: 'Has conflict markers', lines: linesWithin(file, lines, share) });
  }
}

function conflictLines({ text }: SourceFile): number[] {
  const lines = linesOf(text);
  const found = new Set<number>();
  let isOpen = false;
  for (const [index, line] of lines.entries()) {
    const isMarker = /^(?:<{7,}|>{7,})(?: |$)/.test(line);
    if (isMarker) isOpen = line.startsWith('<');
    if (!isMarker && !isOpen) continue;
    const end = Math.min(lines.length, index + 1 + LINES_AROUND);
    for (const near of numbersIn({ start: Math.max(1, index + 1 - LINES_AROUND), end })) found.add(near);
  }
  return found.size && text.length <= LIMITS.smallFileBytes ? numbersIn({ start: 1, end: lines.length }) : [...found];
}
