// Gets options to one call of a command, however many scripts and wrappers lie between.
import type { Call } from '../../ecosystems/call';
import type { Folder } from '../../ecosystems/folder';
import { type Shell, quote, splitCommands } from '../../shell/shell';
import { callsOf } from './calls';
import { COMMANDS, WRAPPERS, scriptCalledBy } from './programs';

export interface Addition {
  /** Among the calls that do the work, as `workingCalls` gives them. */
  index: number;
  args: string[];
  /** The word that they must follow. By default they come last. */
  after?: string;
}

export const workingCalls = (calls: readonly Call[]): Call[] => calls.filter(({ delegates }) => !delegates);

/** Each way of writing it is followed again, and taken only if that one call got the options and no other changed. */
export async function withOptions(
  line: string,
  folder: Folder,
  shell: Shell,
  addition: Addition,
): Promise<string | undefined> {
  const { index, args, after } = addition;
  const calls = await callsOf(line, folder);
  const wanted = describe(
    workingCalls(calls).map((call, at) => (at === index ? { ...call, args: inserted(call.args, args, after) } : call)),
  );
  const words = args.map((word) => quote(word, shell));
  for (const candidate of await spellings(line, folder, words, after)) {
    const changed = await callsOf(candidate, folder);
    if (!mayPassDashes(changed) && describe(workingCalls(changed)) === wanted) return candidate;
  }
  return undefined;
}

/** Launchers differ in whether they pass a `--` on, and what follows one is no option. */
const mayPassDashes = (calls: readonly Call[]): boolean =>
  calls.some((call) => call.args.includes('--') && !dropsDashes(call));
const dropsDashes = ({ program }: Call): boolean =>
  WRAPPERS.has(program) || COMMANDS.some((it) => it.dropsDashes?.test(program));

function describe(calls: readonly Call[]): string {
  // The walk reads a backslash in a path as a slash.
  return JSON.stringify(
    calls.map(({ word, args, env, folder }) => [word, args.map((it) => it.replaceAll('\\', '/')), env, folder.path]),
  );
}

function inserted(words: readonly string[], more: readonly string[], after?: string): string[] {
  return words.toSpliced(after && words.includes(after) ? words.indexOf(after) + 1 : words.length, 0, ...more);
}

/** The line with `more` in one of its commands, in each way that might carry them to the call. */
async function spellings(line: string, folder: Folder, more: string[], after?: string, depth = 0): Promise<string[]> {
  const commands = splitCommands(line) ?? [];
  const lines = commands.map((words) => words.join(' '));
  const each = commands.map(async (words, at) => {
    const own = [inserted(words, more, after), [...words, '--', ...more], [...words, '--', '--', ...more]];
    const script = after && !depth ? await scriptCalledBy(words, folder) : undefined;
    const inner = script ? await spellings(script.line, folder, more, after, depth + 1) : [];
    return [...own.map((it) => it.join(' ')), ...inner.flatMap((it) => script?.inPlace?.(it) ?? [])].map((it) =>
      lines.with(at, it).join(' && '),
    );
  });
  return (await Promise.all(each)).flat();
}
