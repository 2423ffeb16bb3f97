import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { askGit } from './git-reading';

export interface ChangedPath {
  /** That of a whole untracked folder ends in a slash. */
  path: string;
  /** Git's two letters for a conflict, such as `UU`. */
  conflict?: string;
  /** Present if that has changed. */
  isExecutable?: boolean;
}

export interface GitState {
  /** The files that differ from the last commit, staged or not, but for links and submodules. */
  changed: ChangedPath[];
  /** A merge or the like that has stopped halfway, and the first line of its message. */
  unfinished?: { what: string; message: string };
}

export interface Commit {
  id: string;
  subject: string;
  /** The files in the workspace that it changed. Unknown without a parent, as in a shallow clone. */
  paths?: string[];
}

const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};
const STATUS = ['status', '--porcelain=v2', '-z', '--no-renames', '-unormal', '--ignore-submodules=all', '--', '.'];
const ENTRY = /^(?:1 .. \S+ (\d+) \d+ (\d+) \S+ \S+|u (..)(?: \S+){8}|\?) (.+)$/s;

/** Undefined before the first commit. Paths are relative to `root`. */
export async function gitState(root: string): Promise<GitState | undefined> {
  const [place, status] = await Promise.all([
    askGit(root, ['rev-parse', '--git-dir', '--show-prefix', 'HEAD']),
    askGit(root, STATUS),
  ]);
  if (place === undefined || status === undefined) return undefined;
  const [gitFolder = '', prefix = ''] = place.split('\n');
  const changed = status.split('\0').flatMap((entry): ChangedPath[] => {
    const [, oldMode = '', newMode = '', conflict, fromTop] = ENTRY.exec(entry) ?? [];
    // With nothing tracked under it, the workspace has no past to differ from.
    if (!fromTop?.startsWith(prefix) || fromTop === prefix) return [];
    if ([oldMode, newMode].some((mode) => /^1[26]/.test(mode))) return [];
    const flips = oldMode !== newMode && [oldMode, newMode].every((mode) => mode.startsWith('100'));
    return [{ path: fromTop.slice(prefix.length), conflict, isExecutable: flips ? newMode === '100755' : undefined }];
  });
  const folder = resolve(root, gitFolder);
  const what = Object.entries(UNFINISHED).find(([name]) => existsSync(join(folder, name)))?.[1];
  if (!what) return { changed };
  const [message = ''] = (await readFile(join(folder, 'MERGE_MSG'), 'utf8').catch(() => '')).split('\n');
  return { changed, unfinished: { what, message } };
}

/** Newest first, along first parents. */
export async function lastCommits(root: string, from: string, count: number): Promise<Commit[]> {
  const log = await askGit(root, [
    ...['-c', 'log.showRoot=false', 'log', `--max-count=${count}`, '--first-parent', '-m', '--no-show-signature'],
    ...['--no-color', '--no-renames', '--relative', '--name-only', '-z', '--format=%x01%H%x00%P%x00%s', from, '--'],
  ]);
  return (log ?? '')
    .split('\x01')
    .slice(1)
    .map((record) => {
      const [id = '', parents, subject = '', ...names] = record.split('\0');
      const paths = names.map((name) => name.replace(/^\n/, '')).filter(Boolean);
      return { id, subject, paths: parents ? paths : undefined };
    });
}
