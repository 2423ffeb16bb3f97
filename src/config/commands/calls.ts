// Follows a command through wrappers, package scripts, make targets and shell scripts, to the programs that it starts.
import { posix } from 'node:path';
import type { Call, Interpreter, ScriptRun } from '../../ecosystems/call';
import { isInstalledDependency } from '../../ecosystems/dependencies';
import type { Folder } from '../../ecosystems/folder';
import { firstAnswer } from '../../ecosystems/index';
import { FOLDER_OPTION } from '../../ecosystems/shared/calls';
import { operandIndexes, simpleCommands, valuesOf } from '../../shell/words';
import {
  CODE_FILE,
  COMMANDS,
  INTERPRETERS,
  SHELL,
  SHELL_VALUES,
  TOOL_SCRIPT,
  WRAPPERS,
  scriptsRunBy,
} from './programs';
import { commandsOfScript } from './shell-script';

type Context = Pick<Call, 'folder' | 'env' | 'unexported' | 'via' | 'isInUnknownFolder' | 'mayFail'>;

const MOST_CALLS = 20_000;
const LARGEST_SCRIPT = 2 ** 20;
const ASSIGNMENT = /^(\w+)=(.*)$/s;
/** It may be named after the program that it starts. */
const OWN_SCRIPT = /^(?:\.\/)?(?:scripts?|ci)\/[\w-]+$/;
const QUOTED = /'[^']*'|"[^"]*"/g;
/** Anything but `&&` between two commands loses the status of the first. */
const LOSES_STATUS = /[|;]|(?<![&>])&(?![&>])/;
export const FILE_NAME = /\.[a-z]\w*$|\.\{[\w,]+\}$/i;

/** In the order in which they start. Every branch of a script counts, and what is computed at run time is not seen. */
export async function callsOf(line: string, folder: Folder, env: Record<string, string> = {}): Promise<Call[]> {
  const walk = new Walk();
  await walk.line(line, { folder, env, via: [] });
  return walk.calls;
}

const programOf = (word: string): string => posix.basename(word).replace(/^\$\{\w+\}|\.(?:exe|cmd|bat)$/g, '');

const impliedFor = (file: string): string[] =>
  INTERPRETERS.flatMap(({ implied }) => (implied?.file.test(file) ? implied.program : []));

class Walk {
  readonly calls: Call[] = [];
  private readonly followed = new Set<string>();
  private readonly running = new Set<string>();

  async line(line: string, start: Context): Promise<void> {
    const key = `${start.folder.path}\0${line}`;
    if (this.followed.has(key)) return;
    this.followed.add(key);
    const context = { ...start };
    for (const words of simpleCommands(line)) {
      const [first, target = ''] = /^(?:do|then|else) (?:cd|pushd) /.test(words.join(' ')) ? words.slice(1) : words;
      if (first === 'cd' || first === 'pushd') {
        if (/^[^$]+$/.test(target)) context.folder = context.folder.at(target);
        else context.isInUnknownFolder = true;
      } else if (first === 'export' || words.every((word) => ASSIGNMENT.test(word))) {
        context.unexported = unexportedAfter(words, context);
        context.env = withAssigned(context.env, words);
      } else await this.command(words, context);
    }
  }

  private async command(words: string[], context: Context): Promise<void> {
    const start = words.findIndex((word) => !ASSIGNMENT.test(word));
    if (start < 0 || this.calls.length >= MOST_CALLS) return;
    const [first = '', ...args] = words.slice(start);
    const env = withAssigned(context.env, words.slice(0, start));
    const { folder, via } = context;
    const call: Call = { folder, via, env, program: programOf(first), word: first, args, ownArgs: args };
    if (context.isInUnknownFolder) call.isInUnknownFolder = true;
    if (context.mayFail) call.mayFail = true;
    const unexported = context.unexported?.filter(
      (name) => !words.slice(0, start).some((word) => word.startsWith(`${name}=`)),
    );
    if (unexported?.length) call.unexported = unexported;
    this.calls.push(call);

    // A check that only lists is made to fail by a test of its output.
    if (/^(?:test|\[\[?)$/.test(first))
      for (const word of args) await this.line(/^\$\((.*)\)$/s.exec(word)?.[1] ?? '', context);
    if (await this.wrapper(call)) return;
    const runs = await scriptsRunBy(call);
    const interpreter = !OWN_SCRIPT.test(first) && INTERPRETERS.find(({ names }) => names.test(call.program));
    if (runs) await this.scripts(call, runs);
    else if (interpreter) await this.interpreter(call, interpreter);
    else if (SHELL.test(call.program)) await this.shell(call);
    else if (await this.recipes(call)) return;
    else if (first.includes('/') && !TOOL_SCRIPT.test(call.program)) await this.executable(call, first, false);
  }

  private async wrapper(call: Call): Promise<boolean> {
    const subcommand = WRAPPERS.get(`${call.program} ${call.args[0]}`);
    const takesValue = subcommand ?? WRAPPERS.get(call.program);
    if (!takesValue) return false;
    // It may start a task of the project's as well as a program.
    if (await this.recipes(call)) return true;
    const start = operandIndexes(call.args, takesValue).find(
      (index) => !(subcommand && !index) && !/^[\d.]+[smh]?$/.test(call.args[index] ?? ''),
    );
    call.delegates = true;
    if (start === undefined) return true;
    call.ownArgs = call.args.slice(0, start);
    const [first = '', ...rest] = call.args.slice(start);
    const context = { ...call, folder: call.folder.at(valuesOf(call.ownArgs, FOLDER_OPTION)[0] ?? '.') };
    // Such as `npx -c "a && b"` and `uv run tools/check.py`.
    if (!rest.length && /^\w[\w-]* /.test(first)) await this.line(first, context);
    else await this.command([...impliedFor(first), first, ...rest], context);
    return true;
  }

  private async scripts(call: Call, runs: ScriptRun[]): Promise<void> {
    call.delegates = true;
    for (const { line, folder, name } of runs) {
      // A script that calls itself with more arguments never gives the same line twice.
      const key = `${folder.path}\0${name || line}`;
      if (this.running.has(key)) continue;
      this.running.add(key);
      const mayFail = call.mayFail ?? (LOSES_STATUS.test(line.replace(QUOTED, '')) || undefined);
      await this.line(line, { folder, env: call.env, unexported: call.unexported, via: [...call.via, name], mayFail });
      this.running.delete(key);
    }
  }

  private async recipes(call: Call): Promise<boolean> {
    const recipes = await firstAnswer(COMMANDS, (commands) => commands.recipesRunBy?.(call));
    if (!recipes) return false;
    call.script = recipes.file;
    call.delegates = recipes.lines.length > 0;
    for (const line of recipes.lines) await this.line(line, { ...call, folder: recipes.folder });
    return true;
  }

  private async shell(call: Call): Promise<void> {
    const [start = call.args.length] = operandIndexes(call.args, SHELL_VALUES);
    const word = call.args[start];
    call.ownArgs = call.args.slice(0, start);
    const has = (letter: string): boolean => call.ownArgs.some((it) => /^-[a-z]+$/.test(it) && it.includes(letter));
    if (!word || has('n')) return;
    if (!has('c')) return this.executable(call, word, true);
    call.delegates = true;
    await this.line(word, call);
  }

  private async executable(call: Call, word: string, isShell: boolean): Promise<void> {
    if (isInstalledDependency(word)) return;
    call.script = await call.folder.locate(word);
    const { workspace } = call.folder;
    const info = call.script ? await workspace.stat(call.script).catch(() => null) : null;
    if (!call.script || !info || info.size > LARGEST_SCRIPT) return;
    const text = await call.folder.root.text(call.script);
    if (!isShell && !word.endsWith('.sh') && !/^#!.*sh\b/.test(text)) return;
    call.delegates = true;
    await this.line(commandsOfScript(text), call);
  }

  private async interpreter(call: Call, interpreter: Interpreter): Promise<void> {
    const { runsNoFile, takesValue, endings, module } = interpreter;
    const { args, folder } = call;
    const operands = new Set(operandIndexes(args, takesValue));
    for (const [index, word] of args.entries()) {
      if (runsNoFile.test(word)) return;
      const rest = args.slice(index + 1);
      const joined = module?.option.exec(word)?.[1];
      if (module && joined !== undefined) {
        call.env = { ...call.env, ...interpreter.variablesFor?.(args.slice(0, index)) };
        return this.module(call, index, joined ? [joined, ...rest] : rest, module);
      }
      if (!operands.has(index) || word === 'run') continue;

      const file = await folder.file(word, endings);
      const mayBeValue = /^-[^=]*$/.test(args[index - 1] ?? '');
      const isCode = CODE_FILE.test(file ?? word) || (file && !posix.basename(file).includes('.'));
      if (mayBeValue && !isCode && !isInstalledDependency(word)) continue;
      call.ownArgs = args.slice(0, index);
      if (!isInstalledDependency(word)) return void (call.script = file ?? (await folder.locate(word)));
      call.delegates = true;
      return this.command([programOf(word).replace(CODE_FILE, ''), ...rest], call);
    }
  }

  private async module(
    call: Call,
    index: number,
    words: string[],
    module: NonNullable<Interpreter['module']>,
  ): Promise<void> {
    call.shadowedBy = module.files(words[0] ?? '');
    call.ownArgs = call.args.slice(0, index);
    for (const root of module.roots)
      for (const file of call.shadowedBy) call.script ??= await call.folder.at(root).file(file);
    if (call.script) return;
    call.delegates = true;
    await this.command(words, call);
  }
}

/** One that is set already, or that tools read their options from, is taken to be exported. */
function unexportedAfter(words: readonly string[], { env, unexported = [] }: Context): string[] {
  const names = words.map((word) => word.replace(/=.*/s, ''));
  if (words[0] === 'export') return unexported.filter((name) => !names.includes(name));
  return [...unexported, ...names.filter((name) => !(name in env) && !/(?:FLAGS|OPTS|OPTIONS)$/.test(name))];
}

function withAssigned(env: Record<string, string>, words: readonly string[]): Record<string, string> {
  const assigned = words.map((word) => ASSIGNMENT.exec(word)).filter((match) => match !== null);
  return { ...env, ...Object.fromEntries(assigned.map(([, name = '', value = '']) => [name, value])) };
}
