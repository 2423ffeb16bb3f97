import { UserError } from '../events/errors';
import type { LineRange, Pin, PinState } from '../events/messages';
import { followLines, markLines } from './follow-lines';
import { frameFile } from './frame';
import { LIMITS } from './limits';
import { type Reader, type SourceFile, inKb } from './reader';
import { linesOf, sizeOf, tokensOf } from './text';

export interface PinnedFile {
  file: SourceFile;
  /** Absent for the whole file. */
  ranges?: LineRange[];
}

/** Ties a range to the lines that it covers now, unless that has been done. */
export async function anchored(pin: Pin, reader: Reader): Promise<Pin> {
  const file = pin.range && pin.anchor === undefined && (await reader.tryRead(pin.path));
  return file ? { ...pin, anchor: markLines(file.text) } : pin;
}

/** What a pin would cost now. Throws a `UserError` with the reason if it cannot be sent. */
export async function inspectPin(pin: Pin, reader: Reader): Promise<{ tokens: number; isFolder: boolean }> {
  try {
    const { files, isFolder } = await loadPin(pin, reader);
    return { tokens: tokensOf(textOfAll(files)), isFolder };
  } catch (error) {
    throw error instanceof UserError ? new UserError(`Cannot pin it: ${error.message}`) : error;
  }
}

/** How each of the pins stands, when they are sent in this order. */
export async function inspectPins(pins: readonly Pin[], reader: Reader): Promise<PinState[]> {
  const states: PinState[] = [];
  let left: number = LIMITS.allPinsBytes;
  for (const pin of pins) {
    const state: PinState = { path: pin.path, range: pin.range, tokens: 0, isFolder: false };
    try {
      const { files, isFolder } = await loadPin(pin, reader);
      const range = pin.range && files[0]?.ranges?.[0];
      Object.assign(state, { range, isFolder, tokens: tokensOf(textOfAll(files)) });
      const size = files.reduce((sum, { file, ranges }) => sum + sizeOf(frameFile(file, ranges)), 0);
      if (size > left) throw new UserError(`With ${pin.path}, the pins are over ${inKb(LIMITS.allPinsBytes)}.`);
      left -= size;
      if (pin.range && range && lengthOf(range) < lengthOf(pin.range)) {
        state.warning = `It has shrunk from ${lengthOf(pin.range)} lines to ${lengthOf(range)}.`;
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      state.problem = error.message;
    }
    states.push(state);
  }
  return states;
}

export async function loadPin(pin: Pin, reader: Reader): Promise<{ files: PinnedFile[]; isFolder: boolean }> {
  const { path, isFolder, isOutside } = await reader.locate(pin.path);
  if (isOutside) throw new UserError(`${pin.path} is outside the workspace.`);
  if (isFolder && pin.range) throw new UserError(`${pin.path} is a folder, which has no lines. Leave the range out.`);
  const files = isFolder ? await loadFolder(path, reader) : [await loadFile(pin, reader)];
  const size = sizeOf(textOfAll(files));
  if (size > LIMITS.pinBytes) {
    const advice = isFolder ? 'Pin a smaller folder or single files.' : 'Pin a smaller range of its lines.';
    throw new UserError(
      `${pin.path} is too large: ${inKb(size)}, and a pin may be ${inKb(LIMITS.pinBytes)}. ${advice}`,
    );
  }
  return { files, isFolder };
}

async function loadFile({ path, range, anchor }: Pin, reader: Reader): Promise<PinnedFile> {
  const file = await reader.read(path);
  if (!range || file.signaturesOnly) return { file };
  if (anchor !== undefined) {
    const followed = followLines(anchor, file.text)(range);
    if (!followed) throw new UserError(`The pinned lines are no longer in ${path}.`);
    return { file, ranges: [followed] };
  }
  const count = linesOf(file.text).length;
  if (range.start < 1 || range.start > Math.min(count, range.end)) {
    throw new UserError(`${path} has no lines ${range.start}-${range.end}; it has ${count}.`);
  }
  return { file, ranges: [{ start: range.start, end: Math.min(range.end, count) }] };
}

/** What may not be sent is passed over: a folder is not refused for one picture or `.env` in it. */
async function loadFolder(folder: string, reader: Reader): Promise<PinnedFile[]> {
  const files: PinnedFile[] = [];
  for (const path of (await reader.listing()).under(folder)) {
    const file = await reader.tryRead(path, LIMITS.rankedFileBytes);
    if (file && files.push({ file }) > LIMITS.pinnedFolderFiles) {
      throw new UserError(`${folder} has more than ${LIMITS.pinnedFolderFiles} files. Pin a smaller folder.`);
    }
  }
  if (!files.length) throw new UserError(`${folder} holds no text file that may be sent.`);
  return files;
}

function lengthOf({ start, end }: LineRange): number {
  return end - start + 1;
}

function textOfAll(files: readonly PinnedFile[]): string {
  return files.map(({ file, ranges }) => frameFile(file, ranges)).join('\n');
}
