import os from 'node:os';
import path from 'node:path';
import { isModelKeyVariable } from '../workspace/secrets';
import { EditorOnlyError, type Task, type TaskWord } from './task-file';
import { LOCAL_DIALECT, type TaskShell, asArgument, byName, dialectOf, needsShell } from './task-shell';

export interface TaskVariables {
  label: string;
  root: string;
  env: NodeJS.ProcessEnv;
  /** The shell of a task that names none. */
  shell: TaskShell;
  /** The editor's value for a name such as `config:python.defaultInterpreterPath`. */
  fromEditor(name: string): string | undefined;
}

const VARIABLE = /\$\{([^}]+)\}/g;
const ROOT_VARIABLE = /^(workspaceFolder|workspaceRoot|cwd)$/;
/** VS Code leaves other names, such as `${HOME}`, to the shell. */
const EDITOR_VARIABLE =
  /^(config|command|input|workspaceFolder):|^(file|relativeFile|lineNumber|columnNumber|selectedText|execPath|defaultBuildTask)/;

/** `text` with VS Code's variables replaced by their values here. */
export function expand(text: string, variables: TaskVariables, root = variables.root): string {
  return text.replace(VARIABLE, (whole, name: string) => {
    if (ROOT_VARIABLE.test(name)) return root;
    if (name === 'workspaceFolderBasename') return path.basename(variables.root);
    if (name === 'pathSeparator' || name === '/') return path.sep;
    if (name === 'userHome') return variables.env.HOME ?? os.homedir();
    if (name.startsWith('env:')) return isModelKeyVariable(name.slice(4)) ? '' : (variables.env[name.slice(4)] ?? '');
    if (!EDITOR_VARIABLE.test(name)) return whole;
    const value = variables.fromEditor(name);
    if (value !== undefined) return value;
    throw new EditorOnlyError(
      `The task "${variables.label}" uses ${whole}, which has no value here. Take it out of the task, or give the check a "command".`,
    );
  });
}

/** The line for a shell or process task that runs in the absolute folder `cwd`. Empty if it would run nothing. */
export function taskCommand(
  { type, command = '', args = [], options }: Task,
  cwd: string,
  variables: TaskVariables,
): string {
  // A relative path works on a VM too, but not after the command has moved elsewhere.
  const moves = /\b(cd|pushd)\b/.test(JSON.stringify([command, args]));
  const root = moves ? variables.root : path.relative(cwd, variables.root) || '.';

  const isShell = type === 'shell';
  const named = isShell ? options?.shell?.executable : undefined;
  const shell = named ? { ...options?.shell, executable: named } : { ...variables.shell, ...options?.shell };
  const dialect = isShell ? dialectOf(shell) : LOCAL_DIALECT;

  // The shell looks up `${env:…}`, so that a secret's value is not written into the command.
  const render = (text: string, quoting: (part: string) => string, reference: (name: string) => string): string =>
    text
      .split(/\$\{env:(\w+)\}/)
      .map((part, index) => (index % 2 ? reference(part) : part && quoting(expand(part, variables, root))))
      .join('');
  const raw = (text: string): string => render(text, (part) => part, dialect.reference);
  const quoted = (text: string, way = dialect): string => {
    // PowerShell does not join quoted pieces into one word.
    if (way.name === 'powershell' && text.includes('${env:'))
      return `"${render(text, (part) => part.replace(/[`$"\u201c-\u201e]/g, '`$&'), way.reference)}"`;
    return render(text, way.quote, (name) => `"${way.reference(name)}"`) || way.quote('');
  };

  const toText = (word: TaskWord | string[]): string => {
    if (Array.isArray(word)) return toText(word.join(' '));
    if (typeof word !== 'string') {
      const value = [word.value].flat().join(' ');
      return word.quoting === 'weak' ? `"${raw(value)}"` : quoted(value);
    }
    // As in VS Code, a shell task's word is quoted only if it holds a space, so that globs and `&&` still work.
    const plain = raw(word);
    return isShell && plain && (!/\s/.test(plain) || /^(["']).*\1$/.test(plain)) ? plain : quoted(word);
  };
  // Without arguments, a shell task's command is a whole line.
  const isWholeLine = isShell && typeof command === 'string' && !args.length;
  const words = [isWholeLine ? raw(command) : toText(command), ...args.map(toText)].join(' ');
  const withValues = words.replace(/\$\{(?:env:)?(\w+)\}|%(\w+)%/g, (_, sh?: string, cmd?: string) => {
    const name = sh ?? cmd ?? '';
    return options?.env?.[name] ?? variables.env[name] ?? '';
  });
  // A shell passes a line that is empty or only a comment.
  if (!/^[\s'"]*[^\s'"#]/m.test(withValues)) return '';
  // PowerShell would print a quoted program's name, and pass.
  const line = dialect.name === 'powershell' && !isWholeLine && /^['"]/.test(words) ? `& ${words}` : words;
  if (!isShell || (!named && !shell.args?.length && !needsShell(line, shell))) return line;
  const own = shell.args ?? [];
  const flags = named && shell.args ? own : [...own, ...dialect.flags.filter((flag) => !own.includes(flag))];
  const start = [named ?? byName(shell.executable, variables.env), ...flags];
  return [...start.map((word) => quoted(word, LOCAL_DIALECT)), asArgument(line, shell)].join(' ');
}
