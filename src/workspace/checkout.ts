import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { git } from './git';

/** What git leaves in the file HEAD when it keeps its references in a table. */
const IN_TABLE = 'ref: refs/heads/.invalid';

/** The folder and the branch in which a run began. */
export class Checkout {
  private constructor(
    private readonly root: string,
    private readonly folderId: string | undefined,
    private readonly headFile: string | undefined,
    private head: string | undefined,
  ) {}

  static async open(root: string): Promise<Checkout> {
    const given = await answerOf(root, 'rev-parse', '--git-path', 'HEAD');
    const headFile = given && resolve(root, given);
    return new Checkout(root, await folderId(root), headFile, await readHead(root, headFile));
  }

  get branch(): string | undefined {
    return this.head?.startsWith('ref: ') ? nameOf(this.head) : undefined;
  }

  /** What has happened to the folder or the branch since, if anything. */
  async whatMoved(): Promise<string | undefined> {
    if ((await folderId(this.root)) !== this.folderId) return `The folder ${this.root} was moved or replaced`;
    const head = await readHead(this.root, this.headFile);
    if (!this.head || !head || head === this.head) return undefined;
    const isDetached = [this.head, head].every((one) => !one.startsWith('ref: '));
    if (isDetached && (await answerOf(this.root, 'reflog', '-1', '--format=%gs'))?.startsWith('commit')) {
      this.head = head;
      return undefined;
    }
    return `The branch was switched from ${nameOf(this.head)} to ${nameOf(head)}`;
  }
}

/** The files under `root` that differ from the last commit, of those listed; all of them where there is no commit. */
export async function uncommittedFiles(
  root: string,
  listed: readonly string[],
): Promise<{ commit?: string; paths: readonly string[] }> {
  const STATUS = ['status', '--porcelain', '-z', '--no-renames', '-unormal', '--ignored=matching'];
  const [place, status] = await Promise.all([
    answerOf(root, 'rev-parse', 'HEAD', '--show-prefix'),
    git(root, ['-c', 'core.fsmonitor=false', ...STATUS, '--ignore-submodules=none', '--', '.']).catch(() => undefined),
  ]);
  if (!place || status === undefined) return { paths: listed };
  const [commit, prefix = ''] = place.split('\n');
  // An entry is a file, or a folder that is untracked, ignored or a submodule.
  const entries = new Set(status.split('\0').flatMap((entry) => entry.slice(3).replace(/\/$/, '') || []));
  const isCovered = (path: string): boolean =>
    entries.has(path) || (path.includes('/') && isCovered(path.slice(0, path.lastIndexOf('/'))));
  return { commit, paths: entries.size ? listed.filter((path) => isCovered(prefix + path)) : [] };
}

async function folderId(root: string): Promise<string | undefined> {
  const stats = await stat(root, { bigint: true }).catch(() => undefined);
  return stats && `${stats.dev} ${stats.ino}`;
}

async function readHead(root: string, headFile: string | undefined): Promise<string | undefined> {
  const head = headFile && (await readFile(headFile, 'utf8').catch(() => '')).trim();
  if (head !== IN_TABLE) return head;
  const branch = await answerOf(root, 'symbolic-ref', '--quiet', 'HEAD');
  return branch ? `ref: ${branch}` : answerOf(root, 'rev-parse', 'HEAD');
}

function nameOf(head: string): string {
  return head.startsWith('ref: ') ? head.replace(/^ref: (refs\/heads\/)?/, '') : `commit ${head.slice(0, 7)}`;
}

function answerOf(root: string, ...words: string[]): Promise<string | undefined> {
  return git(root, words).then(
    (answer) => answer.replace(/\n$/, ''),
    () => undefined,
  );
}
