// One quote and its replacement, made in one file.
import { textOf } from './change';
import { changedSpans, lineAt, type Replacement, replaceSpans, splitLines } from './lines';
import { locate } from './locate';
import { firstLookAlike, keepingRealCharacters, plain } from './look-alikes';
import { nearestText } from './nearest';
import { findPlaceholder } from './placeholders';
import { EditError, rewriteLines } from './rewrite';
import { ShownText, hasMarks } from './shown-text';

export const MOST_FILE_BYTES = 5 * 1024 * 1024;

/** Its texts end their lines in `\n`. */
export interface Quote {
  path: string;
  oldText: string;
  newText: string;
  isEverywhere: boolean;
}

/** The quote is looked for in the text that the model was shown, so it can neither hit nor probe what was hidden. */
export function replaceText(bytes: Uint8Array, quote: Quote, mask: (text: string) => string): Uint8Array {
  const { path, oldText, newText } = quote;
  if (!oldText) throw new EditError(`The byte-order mark of ${path} is always kept. Quote some text in old_text.`);
  const placeholder = findPlaceholder(oldText, newText);
  if (placeholder) {
    throw new EditError(
      `new_text for ${path} puts the placeholder "${placeholder}" where there is code, which would be lost. Write the code out in full, or quote only the lines that change.`,
    );
  }
  // A missing final newline is lent for the match and taken back afterwards, since a model cannot see that it is missing.
  const real = textOf(bytes).replaceAll('\r\n', '\n');
  const ended = real.endsWith('\n') ? real : `${real}\n`;
  const shown = new ShownText(path, ended, mask);
  const { text } = shown;
  const inShown = replaceIn(text, quote) ?? replacePastLookAlikes(text, quote);
  if (!inShown) {
    const isMarkUnknown = hasMarks(oldText) && !hasMarks(text);
    const hint = isMarkUnknown
      ? 'The mark in it stands for a secret or for data that is hidden from you. Edit the text before or after the mark.'
      : nearestText(text, oldText);
    throw new EditError(`old_text was not found in ${path}. ${hint}`);
  }
  const found = shown.toReal(inShown, !hasMarks(oldText) && !hasMarks(newText));
  const holdsLentNewline = ended !== real && found.to === lineAt(ended, ended.length);
  return rewriteLines(path, bytes, holdsLentNewline ? found.lines.replace(/\n$/, '') : found.lines, found);
}

function replaceIn(text: string, quote: Quote): Replacement | undefined {
  return replaceEverywhere(text, quote) ?? replaceInLines(text, quote) ?? replacePastTrailingSpace(text, quote);
}

function replaceEverywhere(text: string, { path, oldText, newText, isEverywhere }: Quote): Replacement | undefined {
  const between = isEverywhere ? text.split(oldText) : [];
  if (between.length <= 2) return undefined;
  if (between.length * (newText.length - oldText.length) > MOST_FILE_BYTES)
    throw new EditError(`old_text stands ${between.length - 1} times in ${path}, which would grow too large.`);
  return { from: 0, to: lineAt(text, text.length), lines: between.join(newText) };
}

function replaceInLines(text: string, { path, oldText, newText }: Quote): Replacement | undefined {
  const splice = locate(path, text, oldText, newText);
  if (!splice) return undefined;
  const { start, end, replacement } = splice;
  const head = text.slice(0, start);
  const lines = head.slice(head.lastIndexOf('\n') + 1) + replacement;
  const isWholeLines = text[end - 1] === '\n' && (!lines || lines.endsWith('\n'));
  const linesEnd = isWholeLines ? end : text.indexOf('\n', end) + 1 || text.length;
  return { from: lineAt(text, start), to: lineAt(text, linesEnd), lines: lines + text.slice(end, linesEnd) };
}

/** Spaces at the end of a line are easily left out of a quote. Lines that do not otherwise change keep theirs. */
function replacePastTrailingSpace(text: string, quote: Quote): Replacement | undefined {
  const found = replaceInLines(withoutTrailingSpace(text), { ...quote, oldText: withoutTrailingSpace(quote.oldText) });
  if (!found) return undefined;
  const [old, wanted] = [splitLines(text).slice(found.from, found.to), splitLines(found.lines)];
  const spans = changedSpans(old.map(withoutTrailingSpace), wanted.map(withoutTrailingSpace));
  return { ...found, lines: replaceSpans(old, spans, ({ newFrom, newTo }) => wanted.slice(newFrom, newTo)).join('') };
}

function replacePastLookAlikes(text: string, quote: Quote): Replacement | undefined {
  const oldText = plain(quote.oldText);
  const found = oldText ? replaceIn(plain(text), { ...quote, oldText }) : undefined;
  if (!found) return undefined;
  const [old, wanted] = [splitLines(text).slice(found.from, found.to), splitLines(found.lines)];
  const lines = replaceSpans(old, changedSpans(old.map(plain), wanted.map(plain)), (span) => [
    keepingRealCharacters(
      old.slice(span.oldFrom, span.oldTo).join(''),
      wanted.slice(span.newFrom, span.newTo).join(''),
      quote.oldText,
    ),
  ]).join('');
  const odd = lines === old.join('') && firstLookAlike(lines);
  if (odd) {
    throw new EditError(
      `${quote.path} holds ${odd} there, which only looks like what old_text has. To replace that character, quote it exactly: \\u${odd.slice(2)} in JSON.`,
    );
  }
  return { ...found, lines };
}

function withoutTrailingSpace(text: string): string {
  return text.replace(/(?<![ \t])[ \t]+\n/g, '\n');
}
