import type { FileInfo } from '../ecosystems/files';
import { combine, type FileChange } from '../patch/change';
import { sha256 } from './hash';
import { resolveChanges } from './spelling';
import type { Workspace } from './workspace';
import { checkWritable } from './writable';

/** A workspace whose writes stay in memory, on top of another. */
export class Overlay implements Workspace {
  readonly root: string;
  private written: Map<string, FileChange>;

  /** `changes` hold whatever the base has or gets meanwhile. */
  constructor(
    private readonly base: Workspace,
    changes: readonly FileChange[] = [],
  ) {
    this.written = new Map(changes.map((change) => [change.path, change]));
    this.root = base.root;
  }

  /** What writing to the base would take to make it like this. */
  changes(): FileChange[] {
    return [...this.written.values()];
  }

  resolve(path: string): Promise<string> {
    return this.written.get(path)?.after ? Promise.resolve(path) : this.base.resolve(path);
  }

  async read(path: string): Promise<Uint8Array | null> {
    const change = await this.changeTo(path);
    return change ? change.after : this.base.read(path);
  }

  async stat(path: string): Promise<FileInfo | null> {
    const [change, below] = await Promise.all([this.changeTo(path), this.base.stat(path)]);
    if (!change) {
      const isNewFolder = !below && this.changes().some((other) => other.after && other.path.startsWith(`${path}/`));
      return isNewFolder ? { kind: 'folder', size: 0, mode: 0o755, writable: true, stamp: '' } : below;
    }
    if (!change.after) return null;
    const mode = below?.mode ?? change.mode ?? 0o644;
    return { kind: 'file', size: change.after.length, mode, writable: true, stamp: sha256(change.after) };
  }

  async list(options?: { fresh?: boolean }): Promise<readonly string[]> {
    const files = await this.base.list(options);
    const comeOrGone = this.changes().filter(({ before, after }) => !before || !after);
    if (!comeOrGone.length) return files;
    const paths = new Set(comeOrGone.map(({ path }) => path));
    const created = comeOrGone.flatMap(({ path, after }) => (after ? [path] : []));
    return [...files.filter((path) => !paths.has(path)), ...created].sort();
  }

  async find(matches: (path: string) => boolean): Promise<string[]> {
    return (await this.list({ fresh: true })).filter(matches);
  }

  async write(changes: readonly FileChange[]): Promise<void> {
    const resolved = await resolveChanges(this, changes);
    await checkWritable(this, resolved);
    this.written = new Map(combine([...this.changes(), ...resolved]).map((change) => [change.path, change]));
  }

  private async changeTo(path: string): Promise<FileChange | undefined> {
    if (!this.written.size) return undefined;
    return this.written.get(path) ?? this.written.get(await this.resolve(path).catch(() => path));
  }
}
