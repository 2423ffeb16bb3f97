import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../events/errors';
import { decodeText } from '../patch/decode';
import { isInstalledDependency } from './dependencies';
import type { Files } from './files';

/** One folder of the workspace, as detection looks at it. What leads outside the workspace is not there. */
export class Folder {
  constructor(
    readonly workspace: Files,
    /** Relative to the workspace; `.` for its root. */
    readonly path: string,
  ) {}

  at(relative: string): Folder {
    return new Folder(this.workspace, path.posix.join(this.path, relative));
  }

  get root(): Folder {
    return new Folder(this.workspace, '.');
  }

  /** This folder, then each one above it up to the root. */
  lineage(): Folder[] {
    // A command may `cd` out of the workspace.
    if (this.path.split('/')[0] === '..') return [this.root];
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

  /** Where a path or a glob that is typed here leads, relative to the workspace. Undefined if that is outside. */
  async locate(typed: string): Promise<string | undefined> {
    const whole = path.isAbsolute(typed) ? path.posix.normalize(typed) : this.at(typed).path;
    // No name on Windows holds a * or a ?, so only the folder above a glob is resolved.
    const globAt = whole.search(/(?<=^|\/)[^/]*[*?]/);
    const found = await this.workspace.resolve(globAt < 0 ? whole : whole.slice(0, globAt)).catch(() => undefined);
    return found && globAt >= 0 ? path.posix.join(found, whole.slice(globAt)) : found;
  }

  /** The file that `typed` names, as it is or with the first of `endings` that gives one; relative to the workspace. */
  async file(typed: string, endings: readonly string[] = []): Promise<string | undefined> {
    const stem = await this.locate(typed);
    if (!stem) return undefined;
    const kindOf = async (file: string): Promise<string | undefined> =>
      (await this.workspace.stat(file).catch(asAbsent))?.kind;
    const kind = await kindOf(stem);
    if (kind === 'file') return stem;
    if (!endings.length) return undefined;
    const beside = await this.root.at(path.posix.dirname(stem)).names();
    const likely = endings.filter((it) =>
      it.startsWith('/') ? kind : beside.includes(path.posix.basename(stem) + it),
    );
    for (const file of likely.map((ending) => path.posix.normalize(stem + ending)))
      if ((await kindOf(file)) === 'file') return file;
    return undefined;
  }

  /** What is directly in it on disk, ignored or not. One look is much cheaper than asking for many names. */
  async names(): Promise<string[]> {
    const own = await this.locate('.');
    return own ? readdir(path.join(this.workspace.root, own)).catch(() => []) : [];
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
    const prefix = `${this.path}/`;
    return all.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
  }

  /** As `list`, without the dependencies that the project keeps in its tree. */
  async ownFiles(): Promise<string[]> {
    return (await this.list()).filter((file) => !isInstalledDependency(file));
  }
}

/** The root of a workspace for one piece of work, during which each file is read only once. */
export function rootAsItIsNow(workspace: Files): Folder {
  function once<T>(ask: (path: string) => Promise<T>): (path: string) => Promise<T> {
    const answers = new Map<string, Promise<T>>();
    return (path) => answers.get(path) ?? answers.set(path, ask(path)).get(path)!;
  }
  const remembering: Files = {
    root: workspace.root,
    resolve: once((path) => workspace.resolve(path)),
    read: once((path) => workspace.read(path)),
    stat: once((path) => workspace.stat(path)),
    list: (options) => workspace.list(options),
    find: (matches) => workspace.find(matches),
  };
  return new Folder(remembering, '.');
}

function asAbsent(error: unknown): null {
  if (error instanceof UserError) return null;
  throw error;
}
