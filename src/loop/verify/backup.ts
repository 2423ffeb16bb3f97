import { buffer } from 'node:stream/consumers';
import { listOf } from '../../events/wording';
import type { Copies } from '../../history/copies';
import { uncommittedFiles } from '../../workspace/checkout';
import { streamGit } from '../../workspace/git';
import type { Findings } from '../findings';
import { type FileEvent, type FileTracker, isChange, type Stamp } from './file-tracker';

const LIMITS = { files: 2000, bytes: 64 * 2 ** 20, bytesAFile: 8 * 2 ** 20 };
const AT_ONCE = 32;

/** What the files held before a command ran, in case it rewrites them: a copy where git has none. */
export class Backup {
  /** The commit on which the run began. */
  commit?: string;
  private updatedAt: Stamp = 0;
  /** The size of each copy. Null for an uncommitted file that has none. */
  private readonly held = new Map<string, number | null>();
  private readonly named = new Set<string>();
  private readonly reported = new WeakSet<FileEvent>();
  private used = { files: 0, bytes: 0 };

  constructor(
    private readonly files: FileTracker,
    private readonly copies: Copies,
    private readonly findings: Findings,
    /** Secret and excluded files, which are never stored. */
    readonly isPrivate: (path: string) => boolean,
  ) {}

  /** The files that are known to differ from the last commit. */
  get uncommitted(): string[] {
    return [...this.held.keys()];
  }

  async start(): Promise<void> {
    const { workspace } = this.files;
    const { commit, paths } = await uncommittedFiles(workspace.root, await workspace.list());
    this.commit = commit;
    await this.hold(paths);
  }

  /** Call before each command, with what needs no copy. */
  async update(isOutput: (path: string) => boolean = () => false): Promise<void> {
    const events = this.files.between(this.updatedAt);
    this.updatedAt = this.files.latest;
    // A file that has been edited since it was named holds new work, which a command could overwrite in its turn.
    for (const event of events) if (!this.reported.has(event) && isChange(event)) this.named.delete(event.path);
    await this.hold([...new Set(events.map(({ path }) => path))].filter((path) => !isOutput(path)));
  }

  /** The file before the command that touched it: null if there was none, undefined if no copy was kept. */
  async earlier({ path, before }: FileEvent): Promise<Uint8Array | null | undefined> {
    if (before === null) return null;
    if (this.held.has(path)) return this.hasCopy(path) ? this.copies.held(path) : undefined;
    if (!this.commit || this.isPrivate(path)) return undefined;
    const words = ['cat-file', '--filters', `${this.commit}:./${path}`];
    return streamGit(this.files.workspace.root, words, buffer).catch(() => undefined);
  }

  /** Names the files that changed while a command ran and are left as they are, and keeps their earlier text. */
  async report(command: string, events: readonly FileEvent[]): Promise<void> {
    const changed = events.filter((event) => event.by !== 'user' && isChange(event));
    for (const event of changed) this.reported.add(event);
    const fresh = changed.filter(({ path }) => !this.named.has(path));
    if (!fresh.length) return;
    const copied = fresh.filter(({ path, before }) => before !== null && this.hasCopy(path));
    const withText = await Promise.all(copied.map(async ({ path }) => ({ path, bytes: await this.copies.held(path) })));
    const lacking = fresh.flatMap(({ path, before }) =>
      before !== null && this.held.get(path) === null ? [path] : [],
    );
    const inGit = fresh.some(({ path, before }) => before !== null && !this.held.has(path));
    const places = [withText.length ? await this.copies.keep(withText) : '', inGit ? 'git' : ''].filter(Boolean);
    const paths = fresh.map(({ path }) => path);
    for (const path of paths) this.named.add(path);
    const message = [
      `${listOf(paths, 8)} changed while "${command}" ran, and no checkpoint holds that change.`,
      places.length ? `The earlier text is in ${places.join(' and in ')}.` : '',
      lacking.length ? `No copy was kept of ${listOf(lacking)}.` : '',
    ];
    this.findings.record(
      { kind: 'changed-meanwhile', level: 'note', path: paths[0]!, message: message.filter(Boolean).join(' ') },
      'open',
    );
  }

  private hasCopy(path: string): boolean {
    return typeof this.held.get(path) === 'number';
  }

  private async hold(paths: readonly string[]): Promise<void> {
    for (let start = 0; start < paths.length; start += AT_ONCE)
      await Promise.all(paths.slice(start, start + AT_ONCE).map((path) => this.holdOne(path)));
  }

  private async holdOne(path: string): Promise<void> {
    const { workspace } = this.files;
    const earlierSize = this.held.get(path) ?? undefined;
    if (earlierSize !== undefined) this.take(-1, -earlierSize);
    this.held.set(path, null);
    if (this.used.files >= LIMITS.files || this.isPrivate(path)) return;
    const info = await workspace.stat(path).catch(() => null);
    if (info?.kind !== 'file' || info.size > Math.min(LIMITS.bytesAFile, LIMITS.bytes - this.used.bytes)) return;
    this.take(1, info.size);
    const bytes = await workspace.read(path).catch(() => null);
    if (!bytes) return;
    await this.copies.hold(path, bytes);
    this.held.set(path, info.size);
  }

  private take(files: number, bytes: number): void {
    this.used = { files: this.used.files + files, bytes: this.used.bytes + bytes };
  }
}
