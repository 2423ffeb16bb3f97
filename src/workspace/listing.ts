import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Ignore } from 'ignore';
import { UNLISTED_FOLDERS } from '../ecosystems/dependencies';
import { GitError, streamGit } from './git';
import { resolveInside } from './paths';

const NEVER_LISTED = new Set([...UNLISTED_FOLDERS, '.git', '.hg', '.svn']);
export const UNIGNORED = ['--exclude-standard', ...[...NEVER_LISTED].map((name) => `--exclude=${name}`)];
const LS_FILES = [
  '-c',
  'core.fsmonitor=false',
  'ls-files',
  '-z',
  '-t',
  '--stage',
  '--cached',
  '--others',
  ...UNIGNORED,
];

/** Every file under `root` that is not ignored, sorted. */
export async function listFiles(root: string): Promise<string[]> {
  const files = (await listFolder(root, '', [...LS_FILES, '--deleted'])).sort();
  // A file in a merge conflict is in the index several times.
  return files.filter((file, index) => file !== files[index - 1]);
}

/** Spares git its look at every tracked file, by asking the disk only about those that match. */
export async function findFiles(root: string, matches: (file: string) => boolean): Promise<string[]> {
  const files = await listFolder(root, '', LS_FILES);
  return [...new Set(files.filter((file) => matches(file) && existsSync(path.join(root, file))))];
}

/** `prefix` is empty or ends in a slash. Git lists nothing in a folder that an enclosing repository ignores. */
async function listFolder(root: string, prefix: string, command: readonly string[]): Promise<string[]> {
  const files = await listWithGit(root, prefix, command).catch((error: unknown) => {
    if (error instanceof GitError) return [];
    throw error;
  });
  if (!files.length) await walk(root, prefix, [], files);
  return files;
}

async function listWithGit(root: string, prefix: string, command: readonly string[]): Promise<string[]> {
  let files: string[] = [];
  const repositories = new Set<string>();
  const links: string[] = [];
  const deleted = new Set<string>();
  // An entry is "? path" if untracked, else "TAG MODE HASH STAGE\tpath". Paths are cut from the bytes one by one, as
  // slices of a larger string would keep all of it alive.
  const take = (bytes: Buffer, start: number, end: number): void => {
    const tag = String.fromCharCode(bytes[start] ?? 0);
    const file = prefix + bytes.toString('utf8', tag === '?' ? start + 2 : bytes.indexOf('\t', start) + 1, end);
    const type = tag === '?' ? '' : String.fromCharCode(bytes[start + 3] ?? 0);
    if (tag === 'R' || (tag === 'S' && !existsSync(path.join(root, file)))) deleted.add(file);
    else if (type === '6' || file.endsWith('/')) repositories.add(file.replace(/\/?$/, '/'));
    else (type === '2' ? links : files).push(file);
  };
  await streamGit(path.join(root, prefix), command, async (stdout) => {
    let rest: Buffer = Buffer.alloc(0);
    for await (const chunk of stdout) {
      const bytes = Buffer.concat([rest, chunk]);
      let start = 0;
      for (let end = bytes.indexOf(0); end >= 0; start = end + 1, end = bytes.indexOf(0, start))
        take(bytes, start, end);
      rest = bytes.subarray(start);
    }
  });
  if (deleted.size) files = files.filter((file) => !deleted.has(file));
  for (const link of links) if (await leadsToOwnFile(root, link)) files.push(link);
  for (const folder of repositories) {
    if (existsSync(path.join(root, folder, '.git'))) files = files.concat(await listFolder(root, folder, command));
  }
  return files;
}

interface IgnoreFile {
  prefix: string;
  rules: Ignore;
}

async function walk(root: string, prefix: string, inherited: readonly IgnoreFile[], files: string[]): Promise<void> {
  // A folder that cannot be read has nothing to list, as for git.
  const entries = await fs.readdir(path.join(root, prefix), { withFileTypes: true }).catch(() => []);
  let ignores = inherited;
  if (entries.some((entry) => entry.name === '.gitignore' && entry.isFile())) {
    const { default: ignore } = await import('ignore');
    const text = await fs.readFile(path.join(root, prefix, '.gitignore'), 'utf8').catch(() => '');
    ignores = [{ prefix, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...inherited];
  }
  for (const entry of entries) {
    const file = prefix + entry.name + (entry.isDirectory() ? '/' : '');
    if (NEVER_LISTED.has(entry.name) || isIgnored(file, ignores)) continue;
    if (entry.isDirectory()) await walk(root, file, ignores, files);
    else if (entry.isFile() || (entry.isSymbolicLink() && (await leadsToOwnFile(root, file)))) files.push(file);
  }
}

/** The nearest .gitignore with a rule for the file decides. */
function isIgnored(file: string, ignores: readonly IgnoreFile[]): boolean {
  for (const { prefix, rules } of ignores) {
    const { ignored, unignored } = rules.test(file.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

async function leadsToOwnFile(root: string, link: string): Promise<boolean> {
  try {
    return (await fs.stat(path.join(root, await resolveInside(root, link)))).isFile();
  } catch {
    return false;
  }
}
