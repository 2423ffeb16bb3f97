import { findReindent, guessReindent, indentOf, type IndentPair, type Reindent } from './indentation';
import { lineAt } from './lines';
import { EditError } from './rewrite';

/** Characters `start` up to `end` of the text are to become `replacement`. */
export interface Splice {
  start: number;
  end: number;
  replacement: string;
}

const MOST_MATCHES_SHOWN = 5;

/** The one place, if any, where `oldText` stands, exactly or else apart from indentation. All line endings are `\n`. */
export function locate(path: string, text: string, oldText: string, newText: string): Splice | undefined {
  const exact = onlyMatch(path, text, text, oldText);
  return exact === undefined ? looseSplice(path, text, oldText, newText) : exactSplice(text, exact, oldText, newText);
}

function exactSplice(text: string, start: number, oldText: string, newText: string): Splice {
  const verbatim = { start, end: start + oldText.length, replacement: newText };
  if (!newText.includes('\n')) return verbatim;
  const lineStart = startOfLine(text, start);
  const anchor = indentOf(text.slice(lineStart));
  const [first = '', ...rest] = oldText.split('\n');
  const proposed = newText.split('\n');
  if (rest.some((line) => indentOf(line))) return verbatim;
  if (!indentOf(first)) {
    const reindent = guessReindent(anchor, proposed, text.split('\n'));
    return { ...verbatim, replacement: reindented(proposed, reindent, 1) };
  }
  // A line quoted with too little indentation matches exactly too, from the middle of its indentation.
  const isShallow = start > lineStart && start < lineStart + anchor.length && first.trim() && !rest.join('');
  const reindent = isShallow && findReindent([{ quoted: indentOf(first), actual: anchor }], proposed, text.split('\n'));
  return reindent ? { ...verbatim, start: lineStart, replacement: reindented(proposed, reindent, 0) } : verbatim;
}

function looseSplice(path: string, text: string, oldText: string, newText: string): Splice | undefined {
  const [flat, flatOld] = [unindented(text), unindented(oldText)];
  const mustStartLine = indentOf(oldText) !== '';
  const at = flatOld.trim() ? onlyMatch(path, text, flat, flatOld, mustStartLine) : undefined;
  if (at === undefined) return undefined;

  const [lines, quoted, proposed] = [text.split('\n'), oldText.split('\n'), newText.split('\n')];
  const firstLine = lineAt(flat, at);
  const offsetOf = (flatOffset: number): number => {
    const line = lineAt(flat, flatOffset);
    const lineStart = lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, 0);
    return lineStart + indentOf(lines[line] ?? '').length + flatOffset - startOfLine(flat, flatOffset);
  };
  const pairsFrom = (skipped: number): IndentPair[] =>
    quoted.flatMap((line, index) =>
      index >= skipped && line.trim()
        ? [{ quoted: indentOf(line), actual: indentOf(lines[firstLine + index] ?? '') }]
        : [],
    );
  const start = offsetOf(at);
  const flatEnd = offsetOf(at + flatOld.length);
  const end = oldText.endsWith('\n') ? startOfLine(text, flatEnd) : flatEnd;

  // A quote may leave out the indentation of its first line, or start in the middle of one.
  const startsLine = startOfLine(flat, at) === at && quoted[0] !== '';
  const readings = [...(startsLine ? [0] : []), ...(mustStartLine ? [] : [1])];
  for (const skipped of readings) {
    const reindent = findReindent(pairsFrom(skipped), proposed.slice(skipped), lines);
    if (!reindent) continue;
    const replacement = reindented(proposed, reindent, skipped);
    return { start: skipped ? start : startOfLine(text, start), end, replacement };
  }
  return undefined;
}

/** `haystack` has the same lines as `text`, which is what an error quotes. */
function onlyMatch(
  path: string,
  text: string,
  haystack: string,
  needle: string,
  atLineStart = false,
): number | undefined {
  const matches: number[] = [];
  let at = haystack.indexOf(needle);
  for (; at >= 0 && matches.length <= MOST_MATCHES_SHOWN; at = haystack.indexOf(needle, at + 1)) {
    if (!atLineStart || at === 0 || haystack[at - 1] === '\n') matches.push(at);
  }
  if (matches.length < 2) return matches[0];
  const lines = text.split('\n');
  const places = matches.slice(0, MOST_MATCHES_SHOWN).map((match) => {
    const line = lineAt(haystack, match + needle.length - needle.trimStart().length);
    const around = lines.slice(Math.max(0, line - 1), line + 2).map((other) => other.slice(0, 200));
    return `Around line ${line + 1}:\n${around.join('\n')}`;
  });
  const count = matches.length > MOST_MATCHES_SHOWN ? `more than ${MOST_MATCHES_SHOWN}` : matches.length;
  throw new EditError(
    `old_text matches ${count} places in ${path}. Quote enough of the surrounding lines to match only one, or set replace_all.\n${places.join('\n')}`,
  );
}

function reindented(lines: readonly string[], reindent: Reindent, skipped: number): string {
  const convert = (line: string): string => reindent(indentOf(line)) + line.slice(indentOf(line).length);
  return lines.map((line, index) => (index < skipped || !line ? line : convert(line))).join('\n');
}

function unindented(text: string): string {
  return text.replace(/(^|\n)[ \t]+/g, '$1');
}

function startOfLine(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}
