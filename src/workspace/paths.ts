import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError, codeOf } from '../events/errors';

const MOST_LINKS = 40;
/** Device names, alternate data streams, and names that Windows would shorten to another file's. */
const UNSAFE_ON_WINDOWS = /(?:^|\/)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.[^/]*)?(?:\/|$)|[:<>"|?*]|[^./][. ]+(?:\/|$)/i;

/** The folder's real path, but still on its drive letter if that is mapped to a network share, in which cmd cannot run. */
export async function realRoot(folder: string): Promise<string> {
  return onDriveOf(path.resolve(folder), await fs.realpath(folder));
}

/** Where `given` really leads, relative to `root` (which is `.`). Throws a `UserError` if that is outside. */
export async function resolveInside(root: string, given: string): Promise<string> {
  const slashed = given.replaceAll('\\', '/');
  const outside = (): UserError => new UserError(`${given} is outside the workspace. Use a path inside it.`);
  const invalid = (): UserError => new UserError(`${JSON.stringify(given.slice(0, 200))} is not a usable path.`);
  if (given.includes('\0')) throw invalid();
  if (/^[a-z]:\//i.test(slashed) && !path.isAbsolute(slashed)) throw outside();
  // Merely looking at a network share would send it the user's Windows credentials.
  if (slashed.startsWith('//') && leavesRoot(path.relative(root, slashed))) throw outside();

  const real = await realPath(path.resolve(root, slashed), 0).catch(() => {
    throw invalid();
  });
  const relative = path.relative(root, await onDriveOf(root, real));
  if (leavesRoot(relative)) throw outside();
  const result = relative.replaceAll(path.sep, '/');
  if (process.platform === 'win32' && UNSAFE_ON_WINDOWS.test(result)) throw invalid();
  return result || '.';
}

/** Also true for the spellings that macOS and Windows take for `.git`. */
export function isInGitFolder(file: string): boolean {
  const visible = file.replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, '');
  return /(?:^|[/\\])(?:\.git|git~1)[. ]*(?:[/\\:]|$)/i.test(visible);
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}

/** For `.catch`: a missing file is null, and any other failure is still one. */
export function nullIfMissing(error: unknown): null {
  if (isMissing(error)) return null;
  throw error;
}

async function onDriveOf(place: string, real: string): Promise<string> {
  if (!real.startsWith('\\\\') || !/^[a-z]:/i.test(place)) return real;
  const drive = path.parse(place).root.toUpperCase();
  const relative = path.relative(await fs.realpath(drive), real);
  return leavesRoot(relative) ? real : path.join(drive, relative);
}

function leavesRoot(relative: string): boolean {
  return relative === '..' || relative.startsWith(`..${path.sep}`) || path.isAbsolute(relative);
}

/** Like realpath, for paths that do not exist yet. A dangling link leads to where a write through it would land. */
async function realPath(file: string, links: number): Promise<string> {
  const existing = await fs.realpath(file).catch(nullIfMissing);
  if (existing) return existing;
  if (links > MOST_LINKS || path.dirname(file) === file) throw new Error(`${file} cannot be resolved`);
  const folder = await realPath(path.dirname(file), links);
  const candidate = path.join(folder, path.basename(file));
  const target = await fs.readlink(candidate).catch(() => null);
  return target === null ? candidate : realPath(path.resolve(folder, target), links + 1);
}
