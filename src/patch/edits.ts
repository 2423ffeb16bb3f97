import { combine, textOf, type FileChange } from './change';
import { changedSpans, lineAt, replaceSpans, splitLines } from './lines';
import { locate } from './locate';
import { MASKED, fileGainingMask } from './masked';
import { nearestText } from './nearest';
import { findPlaceholder } from './placeholders';
import { EditError, normalised, rewriteLines } from './rewrite';

export { EditError };

export type Edit = { path: string; old_text: string; new_text: string } | { path: string; delete: true };

const MEGABYTE = 1024 * 1024;
const MOST_FILE_BYTES = 5 * MEGABYTE;
const MOST_PATCH_BYTES = MEGABYTE;
const MOST_EDITS = 200;
const [LF, CR] = [10, 13];
const ABOUT_MASK = `${MASKED} stands for a secret that is hidden from you, and is not what the file holds. Edit the text before or after it, and leave it out of old_text and new_text.`;

/** Applies the edits in order, each to the result of those before it. `files` holds null for a missing file. */
export function applyEdits(files: ReadonlyMap<string, Uint8Array | null>, edits: readonly Edit[]): FileChange[] {
  checkSize(edits);
  const current = new Map(files);
  const steps = edits.map((edit, index) => {
    const before = current.get(edit.path) ?? null;
    try {
      const after = applyEdit(before, edit);
      current.set(edit.path, after);
      return { path: edit.path, before, after };
    } catch (error) {
      if (!(error instanceof EditError) || edits.length === 1) throw error;
      throw new EditError(`Edit ${index + 1} of ${edits.length}: ${error.message}`);
    }
  });
  const changes = combine(steps);
  if (!changes.length)
    throw new EditError('The patch changes nothing. Send edits whose new_text differs from the file.');
  const spoiled = fileGainingMask(changes);
  if (spoiled) throw new EditError(`The patch would write ${MASKED} into ${spoiled}. ${ABOUT_MASK}`);
  return changes;
}

function checkSize(edits: readonly Edit[]): void {
  if (edits.length > MOST_EDITS) {
    throw new EditError(`The patch has ${edits.length} edits, and the limit is ${MOST_EDITS}. Send a smaller one.`);
  }
  const sizes = edits.map((edit) => ('delete' in edit ? 0 : Buffer.byteLength(edit.old_text + edit.new_text)));
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_PATCH_BYTES) {
    throw new EditError(`The patch holds more than ${MOST_PATCH_BYTES / MEGABYTE} MB of text. Send a smaller one.`);
  }
}

function applyEdit(bytes: Uint8Array | null, edit: Edit): Uint8Array | null {
  const { path } = edit;
  if (bytes) checkEditable(path, bytes);
  if ('delete' in edit) {
    if (!bytes) throw new EditError(`${path} does not exist, so it cannot be deleted.`);
    return null;
  }
  if (edit.new_text.includes('\0')) throw new EditError(`The new text for ${path} holds a NUL character. Escape it.`);
  if (!edit.old_text) {
    if (textOf(bytes))
      throw new EditError(`${path} already exists. To change it, quote the text to replace in old_text.`);
    return bytes?.length ? rewriteLines(path, bytes, normalised(edit.new_text)) : Buffer.from(edit.new_text);
  }
  if (!bytes) throw new EditError(`${path} does not exist. To create it, leave old_text empty.`);
  const [oldText, newText] = [normalised(edit.old_text), normalised(edit.new_text)];
  if (bytes.includes(LF) || !bytes.includes(CR)) return replaceText(path, bytes, oldText, newText);
  // Its lines end in a carriage return alone.
  const [oldLines, newLines] = [oldText.replaceAll('\r', '\n'), newText.replaceAll('\r', '\n')];
  return swapped(replaceText(path, swapped(bytes, CR, LF), oldLines, newLines), LF, CR);
}

function swapped(bytes: Uint8Array, from: number, to: number): Uint8Array {
  return bytes.map((byte) => (byte === from ? to : byte));
}

function checkEditable(path: string, bytes: Uint8Array): void {
  const refuse = (what: string): EditError => new EditError(`${path} is ${what}, so a patch cannot change it.`);
  if (bytes.length > MOST_FILE_BYTES) throw refuse(`larger than ${MOST_FILE_BYTES / MEGABYTE} MB`);
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff)) throw refuse('encoded as UTF-16');
  if (bytes.includes(0)) throw refuse('a binary file (or UTF-16)');
}

function replaceText(path: string, bytes: Uint8Array, oldText: string, newText: string): Uint8Array {
  if (!oldText) throw new EditError(`The byte-order mark of ${path} is always kept. Quote some text in old_text.`);
  const placeholder = findPlaceholder(oldText, newText);
  if (placeholder) {
    throw new EditError(
      `new_text for ${path} puts the placeholder "${placeholder}" where there is code, which would be lost. Write the code out in full, or quote only the lines that change.`,
    );
  }
  // A missing final newline is lent for the match and taken back afterwards, since a model cannot see that it is missing.
  const real = textOf(bytes).replaceAll('\r\n', '\n');
  const text = real.endsWith('\n') ? real : `${real}\n`;
  const found = replaceInLines(path, text, oldText, newText) ?? replacePastTrailingSpace(path, text, oldText, newText);
  if (!found) {
    const hint = oldText.includes(MASKED) && !text.includes(MASKED) ? ABOUT_MASK : nearestText(text, oldText);
    throw new EditError(`old_text was not found in ${path}. ${hint}`);
  }
  const holdsLentNewline = text !== real && found.to === lineAt(text, text.length);
  return rewriteLines(path, bytes, holdsLentNewline ? found.lines.replace(/\n$/, '') : found.lines, found);
}

/** Lines `from` up to `to`, counted from 0, are to become `lines`. */
interface Replacement {
  from: number;
  to: number;
  lines: string;
}

function replaceInLines(path: string, text: string, oldText: string, newText: string): Replacement | undefined {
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
function replacePastTrailingSpace(
  path: string,
  text: string,
  oldText: string,
  newText: string,
): Replacement | undefined {
  const found = replaceInLines(path, withoutTrailingSpace(text), withoutTrailingSpace(oldText), newText);
  if (!found) return undefined;
  const [old, wanted] = [splitLines(text).slice(found.from, found.to), splitLines(found.lines)];
  const spans = changedSpans(old.map(withoutTrailingSpace), wanted.map(withoutTrailingSpace));
  return { ...found, lines: replaceSpans(old, spans, ({ newFrom, newTo }) => wanted.slice(newFrom, newTo)).join('') };
}

function withoutTrailingSpace(text: string): string {
  return text.replace(/(?<![ \t])[ \t]+\n/g, '\n');
}
