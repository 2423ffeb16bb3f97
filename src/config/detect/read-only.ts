// A check that nobody asked for must not change the user's files.
import type { Call } from '../../ecosystems/call';
import type { Survey, Candidate, Hints } from '../../ecosystems/detection';
import type { Folder } from '../../ecosystems/folder';
import { firstAnswer } from '../../ecosystems/index';
import type { LeftOut } from '../../events/checks';
import { splitCommands } from '../../shell/shell';
import { callsOf } from '../commands/calls';
import { COMMANDS, scriptsRunBy } from '../commands/programs';
import { CONFIG_FILE } from '../project';
import { describe } from './detected';
import { harmOf, isInstall, isUnknownFixer, remedyFor } from './rewriters';

const BUILT_IN = /^(?:echo|exit|true|set|export)$/;

/** The first call in `command`, however deep, that rewrites files. */
export async function rewriterIn(command: string, folder: Folder): Promise<Call | undefined> {
  for (const call of await callsOf(command, folder)) if (await remedyFor(call)) return call;
  return undefined;
}

async function withoutInstalls<T extends Candidate>(candidate: T, folder: Folder): Promise<T> {
  const calls = await callsOf(candidate.command, folder);
  const set = calls.flatMap((call) => COMMANDS.flatMap((it) => Object.entries(it.withoutInstall?.(call) ?? {})));
  return set.length ? { ...candidate, env: { ...Object.fromEntries(set), ...candidate.env } } : candidate;
}

/** The candidate in a form that rewrites nothing, or else left out. */
export async function readOnly<T extends Candidate>(given: T, folder: Folder, hints: Hints): Promise<T> {
  const candidate = await withoutInstalls(given, folder);
  const rewriter = await rewriterIn(candidate.command, folder);
  if (!rewriter) return candidate;
  const command = await withoutRewriting(candidate.command, folder, hints, []);
  if (command && !(await rewriterIn(command, folder))) return { ...candidate, command };
  const what = describe({ command: candidate.command, cwd: folder.path });
  return {
    ...candidate,
    optional: true,
    leftOut: candidate.optional ? candidate.leftOut : forRewriting(what, rewriter),
  };
}

export function forRewriting(what: string, rewriter: Call): LeftOut {
  const call = [rewriter.program, ...rewriter.args].join(' ').slice(0, 120);
  return {
    what,
    reason: `It ${isInstall(rewriter) ? 'installs' : harmOf(rewriter)} through \`${call}\`. List a command that only checks in ${CONFIG_FILE}.`,
  };
}

/** Spells out the package scripts that rewrite. Undefined for more than plain chains within the one package. */
async function withoutRewriting(
  line: string,
  folder: Folder,
  hints: Hints,
  via: string[],
): Promise<string | undefined> {
  const commands = splitCommands(line);
  if (!commands || commands.some(([first]) => first === 'cd')) return undefined;
  const parts: (string | undefined)[] = [];
  for (const words of commands) {
    const part = words.join(' ');
    const calls = await callsOf(part, folder);
    const [first] = calls;
    // An install of what the manifest asks for can be done without, as the user has made it.
    if (first && isInstall(first) && first.args.slice(1).some((word) => !word.startsWith('-'))) return undefined;
    const runs = first && (await rewriterIn(part, folder)) && (await scriptsRunBy(first));
    if (runs && runs.every(({ name }) => name)) {
      // Variables before a script's name would reach only the first of its commands.
      if (/^\w+=/.test(part) || runs.some((run) => run.folder.path !== folder.path || via.includes(run.name)))
        return undefined;
      for (const run of runs) parts.push(await withoutRewriting(run.line, folder, hints, [...via, run.name]));
    } else if (!calls.some((call) => isUnknownFixer({ ...call, via }))) {
      const safe = await remedied(words, folder);
      if (safe) parts.push(via.length && first ? await asInScript(safe, first.program, folder, hints) : safe);
    }
  }
  return parts.includes(undefined) ? undefined : parts.filter(Boolean).join(' && ');
}

/** The remedies are tried on the words as typed, so they do nothing for a call inside a makefile or a shell script. */
async function remedied(typed: string[], folder: Folder): Promise<string> {
  let words = typed;
  // A tool may be told to fix both by an option and by its settings.
  for (let round = 0; round < 2; round++) {
    const call = await rewriterIn(words.join(' '), folder);
    const { drop, add = [] } = (call && (await remedyFor(call))) ?? {};
    const kept = words.filter((word, index) => !drop?.test(word) && !isFixType(words, index));
    const end = kept.includes('--') && call?.args.includes('--') ? kept.lastIndexOf('--') : kept.length;
    words = kept.toSpliced(end, 0, ...add.filter((word) => !kept.includes(word)));
  }
  return words.join(' ');
}

/** An option that says what to fix is refused without `--fix`. */
const isFixType = (words: string[], index: number): boolean =>
  /^--fix-type\b/.test(words[index] ?? '') || words[index - 1] === '--fix-type';

async function asInScript(
  line: string,
  program: string,
  folder: Folder,
  { env = process.env }: Hints,
): Promise<string> {
  if (BUILT_IN.test(program)) return line;
  return (await firstAnswer(COMMANDS, (commands) => commands.asInScript?.(line, program, folder, env))) ?? line;
}

/** What an ecosystem's detection may ask about a command. */
export function surveyWith(hints: Hints): Survey {
  return {
    ...hints,
    callsOf,
    rewrites: async (command, folder) => !!(await rewriterIn(command, folder)),
    readOnly: (candidate, folder) => readOnly(candidate, folder, hints),
  };
}
