// A check that nobody asked for must not change the user's files.
import { type Call, callsOf } from '../commands/calls';
import { scriptsRunBy } from '../commands/package-scripts';
import type { Folder } from '../folder';
import { packageManagerOf, readManifest, toolCommand } from '../npm';
import { CONFIG_FILE, type LeftOut } from '../project';
import { splitCommands } from '../shell';
import { outsideScript } from '../tool-call';
import type { Candidate, Hints } from './ecosystem';
import { isOnPath } from './on-path';
import { remedyFor } from './rewriters';

const BUILT_IN = /^(?:echo|exit|true|set|export)$/;

/** The first call in `command`, however deep, that rewrites files. */
export async function rewriterIn(command: string, folder: Folder): Promise<Call | undefined> {
  for (const call of await callsOf(command, folder)) if (await remedyFor(call)) return call;
  return undefined;
}

/** The candidate in a form that rewrites nothing, or else left out. */
export async function readOnly<T extends Candidate>(candidate: T, folder: Folder, hints: Hints): Promise<T> {
  const rewriter = await rewriterIn(candidate.command, folder);
  if (!rewriter) return candidate;
  const command = await withoutRewriting(candidate.command, folder, hints, []);
  if (command && !(await rewriterIn(command, folder))) return { ...candidate, command };
  const what = `\`${candidate.command}\`${folder.path === '.' ? '' : ` in ${folder.path}`}`;
  return {
    ...candidate,
    optional: true,
    leftOut: candidate.optional ? candidate.leftOut : forRewriting(what, rewriter),
  };
}

export function forRewriting(what: string, { program, args }: Call): LeftOut {
  const call = [program, ...args].join(' ').slice(0, 120);
  return {
    what,
    reason: `It rewrites files through \`${call}\`. List a command that only checks them in ${CONFIG_FILE}.`,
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
    const runs = first && (await rewriterIn(part, folder)) && (await scriptsRunBy(first));
    if (runs && runs.every(({ name }) => name)) {
      // Variables before a script's name would reach only the first of its commands.
      if (/^\w+=/.test(part) || runs.some((run) => run.folder.path !== folder.path || via.includes(run.name)))
        return undefined;
      for (const run of runs) parts.push(await withoutRewriting(run.line, folder, hints, [...via, run.name]));
    } else {
      const safe = await remedied(words, folder);
      parts.push(via.length && first ? await asInScript(safe, first.program, folder, hints) : safe);
    }
  }
  return parts.includes(undefined) ? undefined : parts.join(' && ');
}

/** The remedies are tried on the words as typed, so they do nothing for a call inside a makefile or a shell script. */
async function remedied(typed: string[], folder: Folder): Promise<string> {
  let words = typed;
  // Ruff may be told to fix both by an option and by its settings.
  for (let round = 0; round < 2; round++) {
    const call = await rewriterIn(words.join(' '), folder);
    const { drop, add = [] } = (call && (await remedyFor(call))) ?? {};
    const kept = words.filter((word, index) => !drop?.test(word) && !isFixType(words, index));
    const end = kept.includes('--') && call?.args.includes('--') ? kept.lastIndexOf('--') : kept.length;
    words = kept.toSpliced(end, 0, ...add.filter((word) => !kept.includes(word)));
  }
  return words.join(' ');
}

/** ESLint refuses this option without `--fix`. */
const isFixType = (words: string[], index: number): boolean =>
  /^--fix-type\b/.test(words[index] ?? '') || words[index - 1] === '--fix-type';

/** A script finds the package's own tools first, and then those on PATH. */
async function asInScript(line: string, program: string, folder: Folder, hints: Hints): Promise<string> {
  if (BUILT_IN.test(program)) return line;
  let isOwn = !isOnPath(program, hints.env ?? process.env);
  for (const place of folder.lineage()) {
    const manifest = await readManifest(place);
    isOwn ||= Object.hasOwn({ ...(manifest?.devDependencies as object) }, program);
    isOwn ||= (await place.at('node_modules/.bin').names()).includes(program);
  }
  const manager = await packageManagerOf(folder);
  return isOwn ? outsideScript(line, (rest) => toolCommand(manager, rest)) : line;
}
