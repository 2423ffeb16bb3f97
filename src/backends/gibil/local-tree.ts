import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UserError } from '../../events/errors';
import { sha256 } from '../../workspace/hash';
import type { Workspace } from '../../workspace/workspace';
import type { Content } from './archive';

const MB = 2 ** 20;
const LARGEST_FILE = 100 * MB;
const LARGEST_TREE = 1024 * MB;
const STATS_AT_ONCE = 64;

/** A file that belongs on the VM. */
export interface LocalFile {
  /** Changes whenever the content may have. */
  stamp: string;
  size: number;
  executable: boolean;
  link?: string;
}

/** Every file that is neither ignored nor `withheld`, without reading any. */
export async function scanTree(
  workspace: Workspace,
  withheld: (path: string) => boolean,
): Promise<Map<string, LocalFile>> {
  const paths = (await workspace.list({ fresh: true })).filter((path) => !withheld(path));
  const tree = new Map<string, LocalFile>();
  for (let start = 0; start < paths.length; start += STATS_AT_ONCE) {
    const some = paths.slice(start, start + STATS_AT_ONCE);
    const files = await Promise.all(some.map(async (path) => [path, await describe(workspace, path)] as const));
    for (const [path, file] of files) if (file) tree.set(path, file);
  }
  checkSizes(tree);
  return tree;
}

export async function contentOf(workspace: Workspace, path: string, file: LocalFile): Promise<Content | undefined> {
  if (file.link) return { link: file.link };
  const bytes = await workspace.read(path);
  return bytes ? { bytes, executable: file.executable } : undefined;
}

export function signatureOf(content: Content): string {
  return 'link' in content ? `link ${content.link}` : fileSignature(sha256(content.bytes), content.executable);
}

export const fileSignature = (hash: string, executable: boolean): string => (executable ? `${hash} executable` : hash);

/** A link goes up as a link, so that it cannot carry a secret's content, and only if it stays in the workspace. */
async function describe(workspace: Workspace, path: string): Promise<LocalFile | undefined> {
  const onDisk = join(workspace.root, path);
  if (isLink(onDisk)) {
    const target = resolve(dirname(onDisk), readlinkSync(onDisk));
    const fromRoot = relative(workspace.root, target);
    if (isAbsolute(fromRoot) || fromRoot.split(sep)[0] === '..') return undefined;
    const link = relative(dirname(onDisk), target).replaceAll(sep, '/') || '.';
    return { stamp: link, size: 0, executable: false, link };
  }
  const info = await workspace.stat(path);
  if (info?.kind !== 'file') return undefined;
  // Windows has no executable bit, and a project's scripts must still run.
  const executable = process.platform === 'win32' || (info.mode & 0o100) !== 0;
  return { stamp: info.stamp, size: info.size, executable };
}

function isLink(file: string): boolean {
  try {
    return lstatSync(file).isSymbolicLink();
  } catch {
    return false;
  }
}

function checkSizes(tree: ReadonlyMap<string, LocalFile>): void {
  const advice = 'Ignore what the checks do not need in .gitignore, or list it under "exclude".';
  let total = 0;
  for (const [path, { size }] of tree) {
    if (size > LARGEST_FILE)
      throw new UserError(`${path} is over ${LARGEST_FILE / MB} MB, too large for a VM. ${advice}`);
    total += size;
  }
  if (total > LARGEST_TREE)
    throw new UserError(`The files come to over ${LARGEST_TREE / MB} MB, too much for a VM. ${advice}`);
}
