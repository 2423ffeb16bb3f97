import path from 'node:path';
import { isOnPath } from '../ecosystems/shared/on-path';
import { LOCAL_SHELL, quote } from '../shell/shell';

export interface TaskShell {
  executable: string;
  /** What comes before the line. Undefined means the usual flag. */
  args?: string[];
}

/** How a line is written for a shell. */
export interface Dialect {
  name: 'sh' | 'cmd' | 'powershell';
  flags: string[];
  quote: (word: string) => string;
  reference: (variable: string) => string;
}

const SH: Dialect = { name: 'sh', flags: ['-c'], quote: (word) => quote(word, 'sh'), reference: (it) => `\${${it}}` };
const FISH: Dialect = { ...SH, reference: (it) => `$${it}` };
const CMD: Dialect = {
  name: 'cmd',
  flags: ['/d', '/s', '/c'],
  quote: (word) => quote(word, 'cmd'),
  reference: (it) => `%${it}%`,
};
const POWERSHELL: Dialect = {
  name: 'powershell',
  flags: ['-Command'],
  // PowerShell takes typographic quotes for plain ones, and splits a bare `-a.b` in two.
  quote: (word) =>
    /^(?:-[\w-]*|[\w./\\][\w:./\\-]*)$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`,
  reference: (it) => `\${env:${it}}`,
};

export const LOCAL_DIALECT = LOCAL_SHELL === 'sh' ? SH : CMD;

/** Plain words, quotes and variables, joined by `&&`, `||`, `;` or `|`. */
const SAME_IN_SH = /^(?:[\w @%+=:,./;|-]|&&|'[^'\\]*'|"[^"\\$`]*"|"?\$(?:\w+|\{\w+\})"?(?![[:]))*$/;
const NOT_IN_SH = /(?:^|[;&|])\s*(?:source|set|setopt|shopt|declare|typeset|let|pushd|popd|time|echo -\w+)\b/;
/** A program on PATH with plain words. A cmdlet has a hyphen in its name. */
const SAME_IN_CMD = /^\w+(?:\.exe|\.cmd)?(?: [\w+=:./\\-]+)*$/;
const NOT_IN_CMD = /^(?:cat|cp|ls|mv|pwd|rm|sleep|pushd|popd|iex|saps|ni|ri|gc|gci|sls)\b/i;

/** The shell that VS Code takes when its settings name none. */
export function usualShell(env: NodeJS.ProcessEnv): TaskShell {
  if (LOCAL_SHELL === 'cmd') return { executable: isOnPath('pwsh', env) ? 'pwsh' : 'powershell' };
  return { executable: env.SHELL && !/\/(false|nologin)$/.test(env.SHELL) ? env.SHELL : 'sh' };
}

export function dialectOf({ executable }: TaskShell): Dialect {
  const name = nameOf(executable);
  if (name === 'pwsh' || name === 'powershell') return POWERSHELL;
  if (name === 'wsl') return { ...SH, flags: ['-e', 'sh', '-c'] };
  return name === 'cmd' ? CMD : name === 'fish' ? FISH : SH;
}

/**
 * Whether `line` needs `shell`, and not just the one that runs every check. A line that means the same in both stays as
 * it is, so that it can be narrowed to the failing tests, and runs on a VM that lacks the user's shell.
 */
export function needsShell(line: string, shell: TaskShell): boolean {
  if (nameOf(shell.executable) === LOCAL_SHELL) return false;
  const { name } = dialectOf(shell);
  if (name === 'sh') return LOCAL_SHELL === 'cmd' || !SAME_IN_SH.test(line) || NOT_IN_SH.test(line);
  return LOCAL_SHELL === 'sh' || !SAME_IN_CMD.test(line) || NOT_IN_CMD.test(line);
}

/** `line` as an argument of `shell`, written for the shell that runs every check. */
export function asArgument(line: string, shell: TaskShell): string {
  if (LOCAL_SHELL === 'sh' || /[\r\n]/.test(line)) return quote(line, LOCAL_SHELL);
  const { name } = dialectOf(shell);
  // PowerShell joins its arguments again, and the check's script stays a word that can be recognised.
  if (name === 'powershell' && /^[\w+=:./\\'-]+( [\w+=:./\\'-]+)*$/.test(line)) return line;
  if (name !== 'cmd' && !line.includes('"')) return quote(line, 'cmd');
  // Programs disagree about a doubled quote, but all read `\"`. cmd does not, so its syntax gets carets.
  const inner = name === 'cmd' ? line : line.replace(/(\\*)"/g, '$1$1\\"').replace(/\\+$/, '$&$&');
  return `"${inner}"`.replace(/[&|<>()^"%]/g, '^$&');
}

/** By its name alone where that finds it, as it then does on a VM too. */
export function byName(executable: string, env: NodeJS.ProcessEnv): string {
  const folders = (env.PATH ?? '').split(path.delimiter);
  return LOCAL_SHELL === 'sh' && folders.includes(path.dirname(executable)) ? path.basename(executable) : executable;
}

function nameOf(executable: string): string {
  return path.win32.basename(executable.toLowerCase(), '.exe');
}
