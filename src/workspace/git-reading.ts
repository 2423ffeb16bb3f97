// Questions to git about the past. Each is answered with nothing where there is no git, no repository or no commit.
import { buffer } from 'node:stream/consumers';
import { GitError, git, streamGit } from './git';

const LARGEST_BLOB = 8_000_000;
const ALL_BLOBS = 32_000_000;

export function askGit(root: string, words: readonly string[], input?: string): Promise<string | undefined> {
  return git(root, ['-c', 'core.fsmonitor=false', ...words], { env: offline(), input }).catch(nothingIfGitFails);
}

/** The content of each object, named as in `HEAD:./path`: null if there is none, undefined if it cannot be had. */
export async function readBlobs(root: string, names: readonly string[]): Promise<(Uint8Array | null | undefined)[]> {
  if (!names.length) return [];
  const input = names.map((name) => `${name.replace(/[\r\n]/g, '?')}\n`).join('');
  const rows = (await askGit(root, ['cat-file', '--batch-check'], input))?.split('\n');
  let room = ALL_BLOBS;
  const found = names.map((_, index) => {
    const row = rows?.[index] ?? '';
    const [, id, size] = /^([\da-f]+) blob (\d+)$/.exec(row) ?? [];
    if (!id) return row.endsWith(' missing') ? null : undefined;
    if (Number(size) > Math.min(LARGEST_BLOB, room)) return undefined;
    room -= Number(size);
    return { id, size: Number(size) };
  });
  const ids = found.flatMap((blob) => (blob ? `${blob.id}\n` : [])).join('');
  const output = ids
    ? await streamGit(root, ['cat-file', '--batch'], buffer, { env: offline(), input: ids }).catch(nothingIfGitFails)
    : undefined;
  let next = 0;
  return found.map((blob) => {
    if (!blob || !output) return blob && undefined;
    const start = output.indexOf('\n', next) + 1;
    next = start + blob.size + 1;
    return output.subarray(start, start + blob.size);
  });
}

/** A partial clone would fetch what it lacks. */
function offline(): NodeJS.ProcessEnv {
  return { ...process.env, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
}

function nothingIfGitFails(error: unknown): undefined {
  if (error instanceof GitError) return undefined;
  throw error;
}
