import fs from 'node:fs/promises';
import path from 'node:path';
import { PRIVATE_FILE, makePrivateFolder, storageError } from './home';

/** Keeps test runners from finding a copy, where the store lies inside the project. */
const ENDING = '.copy';

/** Plain copies of the user's files, under their own paths, for what no checkpoint holds. */
export class Copies {
  private readonly heldFolder: string;
  private sets = 0;

  constructor(private readonly runFolder: string) {
    this.heldFolder = path.join(runFolder, 'held');
  }

  /** Where a copy of git's index may lie until the run ends. */
  get indexFile(): string {
    return path.join(this.heldFolder, 'git-index');
  }

  /** Holds a file's content until the run ends, in place of any held before. */
  hold(file: string, bytes: Uint8Array): Promise<void> {
    return writeCopy(this.heldFolder, file, bytes);
  }

  held(file: string): Promise<Uint8Array> {
    return fs.readFile(path.join(this.heldFolder, file + ENDING));
  }

  /** Keeps these for as long as the run is stored, and gives the folder that they are in. */
  async keep(files: readonly { path: string; bytes: Uint8Array }[]): Promise<string> {
    let folder: string;
    do folder = path.join(this.runFolder, 'copies', String(++this.sets));
    while (await fs.stat(folder).catch(() => undefined));
    for (const file of files) await writeCopy(folder, file.path, file.bytes);
    return folder;
  }

  async discard(folder: string): Promise<void> {
    await fs.rm(folder, { recursive: true, force: true });
    await fs.rmdir(path.dirname(folder)).catch(() => undefined);
  }

  releaseHeld(): Promise<void> {
    return fs.rm(this.heldFolder, { recursive: true, force: true });
  }
}

async function writeCopy(folder: string, file: string, bytes: Uint8Array): Promise<void> {
  const copy = path.join(folder, file + ENDING);
  try {
    await makePrivateFolder(path.dirname(copy));
    await fs.writeFile(copy, bytes, { mode: PRIVATE_FILE });
  } catch (error) {
    throw storageError(folder, error);
  }
}
