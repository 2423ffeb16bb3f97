// Many files' changes in little room: the hunks that share names with the failure come first.
import { plural } from '../../events/wording';
import { changedSpans, type Span } from '../../patch/lines';
import { identifiersIn } from '../ranking/words';
import { clipLine, clipMiddle, linesOf, sizeOf, takeWithin } from '../text';
import type { FileTexts } from './file-texts';
import { isLockFile, isManifest, lockChanges } from './manifests';

const CONTEXT = 2;
const LONGEST_LINE = 300;
const HUNK_BYTES = 1_500;
const LOCK_BYTES = 600;
const NAMES_SHARE = 0.25;

interface Hunk {
  text: string;
  /** How many of the names that it adds or removes are in the failure. */
  bearing: number;
}

export interface Diffs {
  text: string;
  /** The files that it names, each with its part of the text. */
  parts: { path: string; text: string }[];
}

/** `files` are in the form in which they may be sent, the likeliest first. `unread` more have changed too. */
export function describeDiffs(files: readonly FileTexts[], query: string, bytes: number, unread = 0): Diffs {
  const asked = identifiersIn(query);
  const all = files
    .map((file) => ({ file, hunks: hunksOf(file, asked) }))
    .filter(({ file, hunks }) => hunks.length || !isUnchanged(file));
  const bearingOf = ({ file, hunks }: (typeof all)[number]): number =>
    Number(isManifest(file.path) || hunks.some(({ bearing }) => bearing > 0));
  all.sort((a, b) => bearingOf(b) - bearingOf(a));
  const headings = takeWithin(
    all.map(({ file }) => headingOf(file)),
    bytes * NAMES_SHARE,
  );
  const named = all.slice(0, headings.length);

  let room = bytes - sizeOf(headings.join('\n'));
  const chosen = new Set<Hunk>();
  // Files take turns, so that one large change cannot crowd out the rest.
  const offers = named.flatMap(({ hunks }) =>
    hunks.toSorted((a, b) => b.bearing - a.bearing).map((hunk, turn) => ({ hunk, turn })),
  );
  offers.sort((a, b) => Number(b.hunk.bearing > 0) - Number(a.hunk.bearing > 0) || a.turn - b.turn);
  for (const { hunk } of offers) {
    if (sizeOf(hunk.text) > room) continue;
    room -= sizeOf(hunk.text);
    chosen.add(hunk);
  }
  const parts = named.map(({ file, hunks }, index) => {
    const shown = hunks.filter((hunk) => chosen.has(hunk)).map(({ text }) => text);
    const cut = shown.length && shown.length < hunks.length ? [`[${hunks.length - shown.length} more left out]`] : [];
    return { path: file.path, text: [headings[index], ...shown, ...cut].join('\n') };
  });
  const more = all.length - named.length + unread;
  return {
    parts,
    text: [...parts.map(({ text }) => text), ...(more ? [`…and ${plural(more, 'more file')}.`] : [])].join('\n'),
  };
}

function isUnchanged({ before, after, movedFrom, note }: FileTexts): boolean {
  return before === after && before !== undefined && !movedFrom && !note;
}

function headingOf({ path, movedFrom, before, after, note }: FileTexts): string {
  const kind = movedFrom ? `moved from ${movedFrom}` : before === null ? 'new' : after === null ? 'deleted' : 'edited';
  return `${path} (${[before === after && note && !movedFrom ? '' : kind, note].filter(Boolean).join(', ')})`;
}

function hunksOf({ path, before, after }: FileTexts, asked: ReadonlySet<string>): Hunk[] {
  if (before === undefined || after === undefined) return [];
  if (isLockFile(path)) {
    const isAsked = (change: string): number => Number(asked.has(change.split(' ')[0] ?? ''));
    const changes = before && after ? lockChanges(path, before, after).sort((a, b) => isAsked(b) - isAsked(a)) : [];
    const shown = takeWithin(changes, LOCK_BYTES);
    const more = changes.length > shown.length ? [`and ${changes.length - shown.length} more`] : [];
    return shown.length ? [{ text: [...shown, ...more].join(', '), bearing: isAsked(shown[0] ?? '') }] : [];
  }
  const [old, now] = [linesOf(before ?? ''), linesOf(after ?? '')];
  const marked = (mark: string, lines: readonly string[]): string[] =>
    lines.map((line) => mark + clipLine(line, LONGEST_LINE));
  return changedSpans(old, now).map((span: Span, index, spans) => {
    const [removed, added] = [old.slice(span.oldFrom, span.oldTo), now.slice(span.newFrom, span.newTo)];
    // Lines between two hunks are shown once.
    const above = Math.max(span.oldFrom - CONTEXT, index ? (spans[index - 1]?.oldTo ?? 0) + CONTEXT : 0);
    const below = Math.min(span.oldTo + CONTEXT, spans[index + 1]?.oldFrom ?? Infinity);
    const lead = old.slice(above, span.oldFrom);
    const lines = [
      ...marked(' ', lead),
      ...marked('-', removed),
      ...marked('+', added),
      ...marked(' ', old.slice(span.oldTo, below)),
    ];
    const [lost, gained] = [identifiersIn(removed.join('\n')), identifiersIn(added.join('\n'))];
    const differing = [...lost, ...gained].filter((name) => lost.has(name) !== gained.has(name));
    // A whole file has every common word in it.
    const bearing = before && after ? differing.filter((name) => name.length > 2 && asked.has(name)).length : 0;
    return {
      text: `@@ ${span.newFrom - lead.length + 1}\n${clipMiddle(lines.join('\n'), HUNK_BYTES)}`,
      bearing: bearing + Number(isManifest(path)),
    };
  });
}
