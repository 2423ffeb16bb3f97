import { combine, textOf, type FileChange } from './change';
import { lineAt } from './lines';
import { locate } from './locate';
import { findPlaceholder } from './placeholders';
import { EditError, normalised, rewriteLines } from './rewrite';

export { EditError };

export type Edit = { path: string; old_text: string; new_text: string } | { path: string; delete: true };

const MEGABYTE = 1024 * 1024;
const MOST_FILE_BYTES = 5 * MEGABYTE;
const MOST_PATCH_BYTES = MEGABYTE;
const MOST_EDITS = 200;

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
  return replaceText(path, bytes, normalised(edit.old_text), normalised(edit.new_text));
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
  const { start, end, replacement } = locate(path, text, oldText, newText);

  const head = text.slice(0, start);
  let lines = head.slice(head.lastIndexOf('\n') + 1) + replacement;
  const isWholeLines = text[end - 1] === '\n' && (!lines || lines.endsWith('\n'));
  const linesEnd = isWholeLines ? end : text.indexOf('\n', end) + 1 || text.length;
  lines += text.slice(end, linesEnd);
  if (linesEnd > real.length) lines = lines.replace(/\n$/, '');
  return rewriteLines(path, bytes, lines, { from: lineAt(text, start), to: lineAt(text, linesEnd) });
}
