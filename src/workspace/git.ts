import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { UserError, codeOf, messageOf } from '../events/errors';
import { isModelKeyVariable } from './secrets';

export class GitError extends UserError {
  constructor(
    message: string,
    readonly stderr: string,
    /** Null if git could not start, or was killed. */
    readonly exitCode: number | null,
  ) {
    super(message);
  }
}

interface GitOptions {
  /** The whole environment, in place of this process's. */
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
}

export function git(root: string, words: readonly string[], options: GitOptions = {}): Promise<string> {
  return streamGit(root, words, text, options);
}

/** For output that is too large to hold as one string. */
export async function streamGit<T>(
  root: string,
  words: readonly string[],
  consume: (stdout: AsyncIterable<Buffer>) => Promise<T>,
  { env = process.env, input }: GitOptions = {},
): Promise<T> {
  // A repository's config can have git run commands, such as a file-system monitor.
  const withoutKeys = Object.fromEntries(Object.entries(env).filter(([name]) => !isModelKeyVariable(name)));
  // Without optional locks, commands that only read do not refresh the index.
  const child = spawn('git', words, {
    cwd: root,
    env: { ...withoutKeys, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' },
    windowsHide: true,
  });
  const exited = new Promise<number | null>((resolve, reject) => {
    child.on('close', resolve).on('error', (error) => {
      const cause = codeOf(error) === 'ENOENT' ? 'Install it and put it on PATH.' : messageOf(error);
      reject(new GitError(`git could not start. ${cause}`, '', null));
    });
  });
  // A git that exits without reading its input says why through its exit code.
  child.stdin.on('error', () => {}).end(input);
  const [exitCode, result, stderr] = await Promise.all([exited, consume(child.stdout), text(child.stderr)]);
  if (exitCode === 0) return result;
  const command = words.find((word, index) => !word.startsWith('-') && words[index - 1] !== '-c') ?? '';
  throw new GitError(`git ${command} failed: ${stderr.trim() || `exit code ${exitCode}`}`, stderr, exitCode);
}
