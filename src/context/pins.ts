import { UserError } from '../events/errors';
import type { LineRange, Pin } from '../events/messages';
import { frameFile } from './frame';
import { LIMITS } from './limits';
import { type Reader, type SourceFile, inKb } from './reader';
import { linesOf, sizeOf, tokensOf } from './text';

export interface PinnedFile {
  file: SourceFile;
  /** Absent for the whole file. */
  ranges?: LineRange[];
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

async function loadFile({ path, range }: Pin, reader: Reader): Promise<PinnedFile> {
  const file = await reader.read(path);
  if (!range || file.signaturesOnly) return { file };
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

function textOfAll(files: readonly PinnedFile[]): string {
  return files.map(({ file, ranges }) => frameFile(file, ranges)).join('\n');
}
