import path from 'node:path';
import { UserError } from '../events/errors';
import type { Workspace } from '../workspace/workspace';
import { decodeText } from './jsonc';

/** One folder of the workspace, as detection looks at it. What leads outside the workspace is not there. */
export class Folder {
  constructor(
    readonly workspace: Workspace,
    /** Relative to the workspace; `.` for its root. */
    readonly path: string,
  ) {}

  at(relative: string): Folder {
    return new Folder(this.workspace, path.posix.join(this.path, relative));
  }

  /** This folder, then each one above it up to the root. */
  lineage(): Folder[] {
    return this.path === '.' ? [this] : [this, ...this.at('..').lineage()];
  }

  /** The way from here to a path of the workspace. */
  pathTo(target: string): string {
    return path.posix.relative(`/${this.path}`, `/${target}`) || '.';
  }

  /** The first of `names` that exists here. */
  async find(...names: string[]): Promise<string | undefined> {
    const found = await Promise.all(names.map((name) => this.workspace.stat(this.at(name).path).catch(asAbsent)));
    return names.find((_name, index) => found[index]);
  }

  /** The text of those of these files that exist, joined. */
  async text(...names: string[]): Promise<string> {
    const files = await Promise.all(names.map((name) => this.workspace.read(this.at(name).path).catch(asAbsent)));
    return files.flatMap((bytes) => (bytes ? decodeText(bytes).replaceAll('\r\n', '\n') : [])).join('\n');
  }

  /** The files under it that are not ignored, relative to it. */
  async list(): Promise<readonly string[]> {
    const all = await this.workspace.list();
    if (this.path === '.') return all;
    return all.filter((file) => file.startsWith(`${this.path}/`)).map((file) => file.slice(this.path.length + 1));
  }
}

function asAbsent(error: unknown): null {
  if (error instanceof UserError) return null;
  throw error;
}

/** Forward slashes, and no `./` before or `/` after. */
export function tidyPath(typed: string): string {
  return path.posix.normalize(typed.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');
}
