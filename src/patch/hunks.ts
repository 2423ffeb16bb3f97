import type { Hunk } from '../events/patches';
import { textOf, type FileChange } from './change';
import {
  RAW_BOM,
  bytesOf,
  changedSpans,
  decode,
  rawOf,
  replaceSpans,
  splitLines,
  withoutEnding,
  type Span,
} from './lines';
import { normalised, rewriteLines } from './rewrite';

export function hunksOf(change: FileChange): Hunk[] {
  const { before, after, spans } = compare(change);
  const readable = (line: string): string => decode(withoutEnding(line));
  return spans.map(({ oldFrom, oldTo, newFrom, newTo }) => ({
    oldStart: oldFrom + 1,
    newStart: newFrom + 1,
    removed: before.slice(oldFrom, oldTo).map(readable),
    added: after.slice(newFrom, newTo).map(readable),
  }));
}

/** The change with only the hunks at these indexes of `hunksOf`. */
export function applyHunks(change: FileChange, indexes: readonly number[]): FileChange {
  const { bom, before, after, spans } = compare(change);
  const wanted = new Set(indexes);
  const chosen = spans.filter((_, index) => wanted.has(index));
  if (chosen.length === spans.length) return change;
  if (!chosen.length) return { ...change, after: change.before };
  const raw = replaceSpans(before, chosen, ({ newFrom, newTo }) => after.slice(newFrom, newTo)).join('');
  return { ...change, after: bytesOf(bom + raw) };
}

/** The change with its proposed text as a person edited it, in an editor that may have changed the line endings. */
export function withEditedText(change: FileChange, text: string): FileChange {
  if (text === textOf(change.after)) return change;
  return { ...change, after: rewriteLines(change.path, change.after ?? change.before, normalised(text)) };
}

/** A byte-order mark that both sides have belongs to no line, so that a new first line is a plain insertion. */
function compare(change: FileChange): { bom: string; before: string[]; after: string[]; spans: Span[] } {
  const [old, proposed] = [rawOf(change.before), rawOf(change.after)];
  const bom = old.startsWith(RAW_BOM) && proposed.startsWith(RAW_BOM) ? RAW_BOM : '';
  const [before, after] = [splitLines(old.slice(bom.length)), splitLines(proposed.slice(bom.length))];
  const whole = { oldFrom: 0, oldTo: before.length, newFrom: 0, newTo: after.length };
  return { bom, before, after, spans: !change.before === !change.after ? changedSpans(before, after) : [whole] };
}
