import { createHash } from 'node:crypto';
import type { LineRange } from '../events/messages';
import { changedSpans, type Span } from '../patch/lines';
import { linesOf } from './text';

const MARK_LENGTH = 5;
/** A rewrite that reaches this far beyond a range no longer says where the range went. */
const MOST_REWRITTEN_AROUND = 20;

/** A few characters for each line: enough to follow the lines through later edits, without keeping the text. */
export function markLines(text: string): string {
  const mark = (line: string): string => createHash('sha1').update(line.trim()).digest('base64').slice(0, MARK_LENGTH);
  return linesOf(text).map(mark).join('');
}

/** Gives where lines of the text that was marked are in `text`, or undefined for those that are gone. */
export function followLines(marks: string, text: string): (range: LineRange) => LineRange | undefined {
  const split = (all: string): string[] => all.match(new RegExp(`.{${MARK_LENGTH}}`, 'g')) ?? [];
  const [before, now] = [split(marks), split(markLines(text))];
  const spans = changedSpans(before, now);
  return ({ start, end }) => {
    const [from, to] = [start - 1, Math.min(end, before.length)];
    if (from >= to) return undefined;
    const touching = spans.filter(({ oldFrom, oldTo }) => oldFrom < to && oldTo > from);
    const moved = touching.length ? onlyPlaceOf(before.slice(from, to), now) : undefined;
    if (moved !== undefined && onlyPlaceOf(before.slice(from, to), before) !== undefined) {
      return { start: moved + 1, end: moved + to - from };
    }
    const around = touching.map(({ oldFrom, oldTo }) => Math.max(0, from - oldFrom) + Math.max(0, oldTo - to));
    if (around.some((lines) => lines > MOST_REWRITTEN_AROUND)) return undefined;
    const range = { start: placeOf(from, spans).from + 1, end: placeOf(to - 1, spans).to };
    return range.start <= range.end ? range : undefined;
  };
}

/** The lines that one old line has become, counted from 0 with the end left out. */
function placeOf(line: number, spans: readonly Span[]): { from: number; to: number } {
  const span = spans.findLast(({ oldFrom }) => oldFrom <= line);
  if (span && line < span.oldTo && span.oldTo - span.oldFrom !== span.newTo - span.newFrom) {
    return { from: span.newFrom, to: span.newTo };
  }
  const from = span ? line + span.newTo - span.oldTo : line;
  return { from, to: from + 1 };
}

function onlyPlaceOf(block: readonly string[], lines: readonly string[]): number | undefined {
  const places = [...lines.keys()].filter((at) => block.every((line, index) => lines[at + index] === line));
  return places.length === 1 ? places[0] : undefined;
}
