import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../events/errors';
import { whenFree } from '../workspace/busy-files';
import { sha256 } from '../workspace/hash';
import { nullIfMissing } from '../workspace/paths';
import { PRIVATE_FILE, makePrivateFolder, storageError } from './home';

const HASH = /^[\da-f]{64}$/;

/** The versions of files that one run touched, each stored once under its SHA-256. */
export class Contents {
  readonly folder: string;

  constructor(runFolder: string) {
    this.folder = path.join(runFolder, 'content');
  }

  async put(bytes: Uint8Array | null): Promise<string | null> {
    if (!bytes) return null;
    const hash = sha256(bytes);
    const file = path.join(this.folder, hash);
    if (existsSync(file)) return hash;
    const partial = `${file}.${randomUUID()}`;
    try {
      await makePrivateFolder(this.folder);
      await fs.writeFile(partial, bytes, { mode: PRIVATE_FILE, flush: true });
      await whenFree(() => fs.rename(partial, file));
    } catch (error) {
      await fs.unlink(partial).catch(() => {});
      throw storageError(this.folder, error);
    }
    return hash;
  }

  async get(hash: string): Promise<Uint8Array> {
    const bytes = HASH.test(hash) ? await fs.readFile(path.join(this.folder, hash)).catch(nullIfMissing) : null;
    if (bytes && sha256(bytes) === hash) return bytes;
    throw new UserError(`A stored copy in ${this.folder} is missing or damaged, so that version cannot be used.`);
  }

  async getOrNull(hash: string | null): Promise<Uint8Array | null> {
    return hash === null ? null : this.get(hash);
  }

  async holdsOtherThan(hashes: ReadonlySet<string | null>, storedBy: number): Promise<boolean> {
    const names = await fs.readdir(this.folder).catch(() => []);
    const others = names.filter((name) => HASH.test(name) && !hashes.has(name));
    const stats = await Promise.all(others.map((name) => fs.stat(path.join(this.folder, name))));
    return stats.some(({ mtimeMs }) => Math.floor(mtimeMs) <= storedBy);
  }
}
