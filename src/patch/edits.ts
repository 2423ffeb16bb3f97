import { combine, textOf, type FileChange } from './change';
import { findGainedMark } from './masked';
import { MOST_FILE_BYTES, replaceText } from './replace';
import { EditError, normalised, rewriteLines } from './rewrite';

export { EditError };

type TextEdit = { path: string; old_text: string; new_text: string; replace_all?: boolean };
type Move = { path: string; move_to: string };
export type Edit = TextEdit | Move | { path: string; delete: true };

type Files = ReadonlyMap<string, Uint8Array | null>;

interface Options {
  /** Hides secrets as they were hidden from the model. */
  mask?: (text: string) => string;
  /** The permission bits of the files that exist. */
  modes?: ReadonlyMap<string, number>;
}

const MEGABYTE = 1024 * 1024;
const MOST_PATCH_BYTES = MEGABYTE;
const MOST_EDITS = 200;
const [LF, CR] = [10, 13];

/** Applies the edits in order, each to the result of those before it. `files` holds null for a missing file. */
export function applyEdits(files: Files, edits: readonly Edit[], options: Options = {}): FileChange[] {
  checkSize(edits);
  const { mask = (text) => text, modes } = options;
  const current = new Map(files);
  const moves = edits.filter((edit) => 'move_to' in edit);
  const stepsOf = (edit: Edit): FileChange[] => {
    if ('move_to' in edit) return move(current, edit);
    const path = 'old_text' in edit && edit.old_text ? presentName(edit.path, current, moves) : edit.path;
    const before = current.get(path) ?? null;
    return [{ path, before, after: applyEdit(before, { ...edit, path }, mask) }];
  };
  const steps = edits.flatMap((edit, index) => {
    try {
      const made = stepsOf(edit);
      for (const { path, after } of made) current.set(path, after);
      return made;
    } catch (error) {
      if (!(error instanceof EditError) || edits.length === 1) throw error;
      throw new EditError(`Edit ${index + 1} of ${edits.length}: ${error.message}`);
    }
  });
  const changes = combine(steps);
  if (!changes.length)
    throw new EditError('The patch changes nothing. Send edits whose new_text differs from the file.');
  const gained = findGainedMark(changes);
  if (gained) {
    throw new EditError(
      `The patch would write ${gained.mark} into ${gained.path}. That mark stands for a secret or for data that is hidden from you, and is not what the file holds. An edit may keep one that its old_text quotes, but not add one.`,
    );
  }
  return changes.map((change) => withMode(change, modes));
}

function checkSize(edits: readonly Edit[]): void {
  if (edits.length > MOST_EDITS) {
    throw new EditError(`The patch has ${edits.length} edits, and the limit is ${MOST_EDITS}. Send a smaller one.`);
  }
  const sizes = edits.map((edit) => ('old_text' in edit ? Buffer.byteLength(edit.old_text + edit.new_text) : 0));
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_PATCH_BYTES) {
    throw new EditError(`The patch holds more than ${MOST_PATCH_BYTES / MEGABYTE} MB of text. Send a smaller one.`);
  }
}

function move(files: Files, { path, move_to: target }: Move): FileChange[] {
  const bytes = files.get(path);
  if (!bytes) throw new EditError(`${path} does not exist, so it cannot be moved.`);
  if (target === path) return [];
  if (files.get(target))
    throw new EditError(`${target} already exists, so ${path} cannot be moved there. To replace it, delete it first.`);
  if (bytes.length > MOST_FILE_BYTES) throw tooLarge(path);
  return [
    { path, before: bytes, after: null },
    { path: target, before: null, after: bytes, movedFrom: path },
  ];
}

/** A file that the patch moves may be edited under either name, before the move or after. */
function presentName(path: string, files: Files, moves: readonly Move[]): string {
  const others = moves.flatMap((one) => (one.path === path ? one.move_to : one.move_to === path ? one.path : []));
  return [path, ...others].find((name) => files.get(name)) ?? path;
}

function withMode(change: FileChange, modes: Options['modes']): FileChange {
  const { path, before, after, movedFrom } = change;
  if (before && after) return change;
  // `#![` opens a Rust file.
  const isScript = /^#! ?\//.test(textOf(after?.subarray(0, 4) ?? null));
  const mode = modes?.get(movedFrom ?? path) ?? (isScript ? 0o755 : undefined);
  return mode === undefined ? change : { ...change, mode };
}

function applyEdit(
  bytes: Uint8Array | null,
  edit: Exclude<Edit, Move>,
  mask: (text: string) => string,
): Uint8Array | null {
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
  const quote = { path, oldText, newText, isEverywhere: !!edit.replace_all };
  if (bytes.includes(LF) || !bytes.includes(CR)) return replaceText(bytes, quote, mask);
  // Its lines end in a carriage return alone.
  const inLines = { ...quote, oldText: oldText.replaceAll('\r', '\n'), newText: newText.replaceAll('\r', '\n') };
  return swapped(replaceText(swapped(bytes, CR, LF), inLines, mask), LF, CR);
}

function swapped(bytes: Uint8Array, from: number, to: number): Uint8Array {
  return bytes.map((byte) => (byte === from ? to : byte));
}

function checkEditable(path: string, bytes: Uint8Array): void {
  const refuse = (what: string): EditError => new EditError(`${path} is ${what}, so a patch cannot change it.`);
  if (bytes.length > MOST_FILE_BYTES) throw tooLarge(path);
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff)) throw refuse('encoded as UTF-16');
  if (bytes.includes(0)) throw refuse('a binary file (or UTF-16)');
}

function tooLarge(path: string): EditError {
  return new EditError(`${path} is larger than ${MOST_FILE_BYTES / MEGABYTE} MB, so a patch cannot change it.`);
}
