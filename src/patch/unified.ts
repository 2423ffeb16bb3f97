import type { FileDiff } from '../events/patches';
import { isExecutable, kindOf, sameBytes, type FileChange } from './change';
import { binaryPatch } from './git-binary';
import { changedSpans, decode, encode, isUtf8, rawOf, splitLines, type Span } from './lines';
import { joinMoves } from './moves';

const CONTEXT = 3;

/** One diff for each file, and one for the two halves of a move. */
export function diffsOf(changes: readonly FileChange[]): FileDiff[] {
  return joinMoves(changes).map(diffOf);
}

export function diffOf(change: FileChange): FileDiff {
  const { path, before, after } = change;
  const movedFrom = before && after ? change.movedFrom : undefined;
  const renaming = movedFrom ? `rename from ${movedFrom}\nrename to ${path}\n` : '';
  const about = movedFrom ? { path, kind: 'move' as const, movedFrom } : { path, kind: kindOf(change) };
  if (movedFrom && sameBytes(before, after)) return { ...about, added: 0, removed: 0, text: renaming };
  const header = `${renaming}--- ${before ? `a/${movedFrom ?? path}` : '/dev/null'}\n+++ ${after ? `b/${path}` : '/dev/null'}\n`;
  if (isBinary(change)) return { ...about, added: 0, removed: 0, text: `${header}Binary files differ\n` };
  const { raw, added, removed } = unifiedHunks(change);
  return { ...about, added, removed, text: header + decode(raw).replaceAll('\r\n', '\n') };
}

/** A patch that `git apply` turns into exactly these changes. */
export function gitPatch(changes: readonly FileChange[]): string {
  return joinMoves(changes.filter(({ before, after }) => !sameBytes(before, after)))
    .map(filePatch)
    .join('');
}

function filePatch(change: FileChange): string {
  const { path, before, after, movedFrom } = change;
  const [from, to] = [quoted(`a/${movedFrom ?? path}`), quoted(`b/${path}`)];
  let header = `diff --git ${from} ${to}\n`;
  if (!before || !after)
    header += `${before ? 'deleted' : 'new'} file mode ${isExecutable(change) ? 100755 : 100644}\n`;
  if (movedFrom) header += `rename from ${quoted(movedFrom)}\nrename to ${quoted(path)}\n`;
  if (sameBytes(before, after)) return header;
  const raw = isBinary(change) ? undefined : unifiedHunks(change).raw;
  if (raw === undefined || !isUtf8(raw)) return header + binaryPatch(change);
  if (!raw) return header;
  return `${header}--- ${before ? from : '/dev/null'}\n+++ ${after ? to : '/dev/null'}\n${decode(raw)}`;
}

function isBinary({ before, after }: FileChange): boolean {
  return Boolean(before?.includes(0) || after?.includes(0));
}

function quoted(path: string): string {
  if (/^[!#-[\]-~]+$/.test(path)) return path;
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${encode(path).replace(/[^ !#-[\]-~]/g, octal)}"`;
}

function unifiedHunks(change: FileChange): { raw: string; added: number; removed: number } {
  const [before, after] = [splitLines(rawOf(change.before)), splitLines(rawOf(change.after))];
  const spans = changedSpans(before, after);
  const result = { raw: '', added: 0, removed: 0 };
  let opening: Span | undefined;
  let body = '';
  for (const [index, span] of spans.entries()) {
    if (!opening) {
      opening = span;
      body = marked(' ', before.slice(Math.max(0, span.oldFrom - CONTEXT), span.oldFrom));
    }
    const gap = (spans[index + 1]?.oldFrom ?? Infinity) - span.oldTo;
    const closes = gap > 2 * CONTEXT;
    const trailing = before.slice(span.oldTo, span.oldTo + (closes ? CONTEXT : gap));
    body += marked('-', before.slice(span.oldFrom, span.oldTo));
    body += marked('+', after.slice(span.newFrom, span.newTo)) + marked(' ', trailing);
    result.removed += span.oldTo - span.oldFrom;
    result.added += span.newTo - span.newFrom;
    if (!closes) continue;
    const leading = Math.min(CONTEXT, opening.oldFrom);
    const oldRange = range(opening.oldFrom - leading, span.oldTo + trailing.length);
    result.raw += `@@ -${oldRange} +${range(opening.newFrom - leading, span.newTo + trailing.length)} @@\n${body}`;
    opening = undefined;
  }
  return result;
}

function marked(mark: string, lines: readonly string[]): string {
  return lines.map((line) => mark + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n')).join('');
}

function range(from: number, to: number): string {
  return `${to > from ? from + 1 : from},${to - from}`;
}
