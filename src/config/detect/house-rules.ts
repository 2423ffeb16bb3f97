import type { Folder } from '../../ecosystems/folder';
import { anyOf } from '../../ecosystems/shared/text';
import { toolOf } from '../../ecosystems/tools';
import type { CheckKind } from '../../events/checks';
import { callsOf } from '../commands/calls';
import { COMMANDS } from '../commands/programs';
import { rewriterIn } from './read-only';

const FILES = ['AGENTS.md', 'CLAUDE.md'];
const PROGRAMS = anyOf(COMMANDS.map(({ programs }) => programs)).source;
const PROGRAM = new RegExp(String.raw`^(\w+=\S* )*(?:(?:\.{0,2}[\w./-]*/)?(?:${PROGRAMS})|[\w.-]*/[\w./-]*\.sh)( |$)`);
/** Examples to fill in, and commands that install, rewrite files or never end. */
const NOT_A_CHECK = /[<>{[]|\.\.\.(?<!\/\.\.\.)|…|path\/to|\b(install|add|watch|fix|write|update)\b| -u\b/;
const KINDS: [CheckKind, RegExp][] = [
  ['typecheck', /\b(type-?check|check[-:]types)\b/],
  ['lint', /\blint\b|--check\b/],
  ['test', /\btests?\b/],
];

/** Commands in the code spans and blocks of the house rules. Prose is no promise that they run, so they are only offered. */
export async function commandsInHouseRules(
  root: Folder,
): Promise<{ kind: CheckKind; command: string; file: string }[]> {
  const found = [];
  for (const file of FILES) {
    const parts = (await root.text(file)).split(/^\s*```.*$/m);
    const lines = parts.flatMap((part, index) =>
      index % 2
        ? part.replace(/\s*\\\n\s*/g, ' ').split('\n')
        : [...part.matchAll(/`([^`\n]+)`/g)].map(([, code = '']) => code),
    );
    for (const line of lines) {
      const command = line.trim().replace(/^\$ /, '').replace(/\s#.*/, '').trim();
      const kind = PROGRAM.test(command) && !NOT_A_CHECK.test(command) && (await kindOf(command, root));
      if (kind) found.push({ kind, command, file });
    }
  }
  return found;
}

async function kindOf(command: string, root: Folder): Promise<CheckKind | undefined> {
  const calls = await callsOf(command, root);
  // The rules may speak of a script that another package has.
  if ((await rewriterIn(command, root)) || (calls.length === 1 && calls[0]!.delegates && !calls[0]!.script))
    return undefined;
  const named = KINDS.find(([, sign]) => sign.test(command))?.[0];
  if (named) return named;
  return calls.map((call) => toolOf(call)?.kind).find((kind) => kind && kind !== 'build');
}
