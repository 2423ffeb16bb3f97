// A Rakefile is never run to see what it does: the usual task classes and plain `sh` lines are read from its text.
import { operandsOf, options } from '../../shell/words';
import type { Commands } from '../call';
import type { Folder } from '../folder';
import { TESTS, byLine } from '../shared/calls';
import type { Tool } from '../tool';

export const RAKEFILES = ['Rakefile', 'rakefile', 'Rakefile.rb', 'rakefile.rb'];

/** A test task runs no program of its own, so this word and the task's name stand for it among a command's calls. */
export const TEST_TASK = 'rake-test-task';

export interface Task {
  /** The task class that made it. */
  maker?: string;
  needs: string[];
  /** The text of its block. */
  body: string;
}

const MAKERS: Record<string, { name: string; line: string } | undefined> = {
  'RSpec::Core::RakeTask': { name: 'spec', line: 'rspec' },
  'Rake::TestTask': { name: 'test', line: TEST_TASK },
  'Minitest::TestTask': { name: 'test', line: TEST_TASK },
  'Cucumber::Rake::Task': { name: 'cucumber', line: 'cucumber' },
  'RuboCop::RakeTask': { name: 'rubocop', line: 'rubocop' },
  'standard/rake': { name: 'standard', line: 'standardrb' },
};
/** A statement, with the lines that are indented under it if it is left open. */
const STATEMENT =
  /^( *)(?:task\b|(?:::)?([\w:]+Task)\.(?:new|create)\b)(.*)((?<=(?:\bdo\b.*|[{,[(>|]) *)(?:\n+\1 .*)*)?/gm;
const NAMED = /^[ (]*(?::?["']([^"']+)["']|:?(\w+))(.*)/;
const SHELL_LINE = /^\s*(?:sh|system)[ (]+(["'])((?:(?!\1).)+)\1\)?\s*$/gm;
const TAKES_VALUE = options('-[CfIrRj] --directory --rakefile --require');

export async function tasksOf(folder: Folder): Promise<Map<string, Task>> {
  const more = (await folder.list()).filter((file) => /^(?:rakelib|tasks|lib\/tasks)\/.+\.rake$/.test(file));
  const text = (await folder.text((await folder.find(...RAKEFILES)) ?? 'Rakefile', ...more)).replace(
    /(?:^| )#(?!\{).*/gm,
    '',
  );
  const namespaces = [...text.matchAll(/^( *)namespace[ (]+[:"']*(\w+).*(?:\n+\1 .*)*/gm)];
  const tasks = new Map<string, Task>();
  if (/require[ (]+["']standard\/rake/.test(text))
    tasks.set('standard', { maker: 'standard/rake', needs: [], body: '' });
  for (const { 2: maker, 3: head = '', 4: block = '', index } of text.matchAll(STATEMENT)) {
    const [, quoted, bare, rest = head] = NAMED.exec(head.replace(/^\s*do\b.*/, '')) ?? [];
    const own = quoted ?? bare ?? MAKERS[maker ?? '']?.name;
    if (!own) continue;
    const space = namespaces.find((it) => it.index < index && index < it.index + it[0].length)?.[2];
    const name = space ? `${space}:${own}` : own;
    const listed = /(?:^:|=>)(.*?)(?: do\b.*|\{.*)?$/.exec(rest)?.[1] ?? '';
    const needs = listed.replace(/%[iw]/gi, '').match(/\w[\w:./-]*/g) ?? [];
    const earlier = tasks.get(name);
    tasks.set(name, {
      // A task may load its class only when it runs.
      maker:
        maker ??
        earlier?.maker ??
        Object.keys(MAKERS).find((it) => MAKERS[it]?.name === own && block.includes(`${it}.new`)),
      needs: [...(earlier?.needs ?? []), ...needs],
      body: (earlier?.body ?? '') + (/\{.*/.exec(rest)?.[0] ?? '') + block,
    });
  }
  return tasks;
}

/** The named tasks and all that they need, prerequisites first. */
export function reachedFrom(names: readonly string[], tasks: Map<string, Task>): Map<string, Task | undefined> {
  const [seen, reached] = [new Set<string>(), new Map<string, Task | undefined>()];
  function visit(name: string): void {
    if (seen.has(name)) return;
    seen.add(name);
    tasks.get(name)?.needs.forEach(visit);
    reached.set(name, tasks.get(name));
  }
  names.forEach(visit);
  return reached;
}

export const recipesRunBy: Commands['recipesRunBy'] = async ({ program, args, folder }) => {
  if (program !== 'rake') return undefined;
  const named = operandsOf(args, TAKES_VALUE).filter((word) => !word.includes('='));
  const asked = named.length ? named : ['default'];
  const reached = reachedFrom(asked, await tasksOf(folder));
  const lines = [...reached].flatMap(([name, task]) => {
    // The linters' task classes make these beside their own.
    if (!task) return /:(?:auto_?correct|fix)/.test(name) ? 'rubocop --autocorrect' : [];
    const made = MAKERS[task.maker ?? '']?.line;
    if (made === TEST_TASK) return `${made} ${name}`;
    const fixes = made === 'rubocop' ? (/(?<=["'[( ])(?:-[aAx]|--auto-?correct[\w-]*)\b/.exec(task.body) ?? []) : [];
    return made ? [made, ...fixes].join(' ') : [...task.body.matchAll(SHELL_LINE)].map(([, , line = '']) => line);
  });
  // Beside what can be read, a task that cannot must not pass for nothing.
  const isUnread = (task: Task | undefined): boolean =>
    !task || (!MAKERS[task.maker ?? ''] && !!(task.maker ?? task.body.trim()) && !task.body.match(SHELL_LINE));
  for (const [name, task] of reached)
    if (isUnread(task) && !asked.includes(name)) lines.push(`rake ${name}`);
    else if (isUnread(task) && lines.length) lines.push(`rake-task ${name}`);
  const file = await folder.find(...RAKEFILES);
  // Rake sets these as variables.
  const set = args.filter((word) => /^[A-Z_\d]+=[\w.-]+$/.test(word));
  return { file: file && (await folder.locate(file)), folder, lines: lines.map((line) => [...set, line].join(' ')) };
};

const byTaskName = byLine({ test: /^rake (?:test|spec)(?: \w+=\S*)* $/ });

export const rake: Tool = {
  name: 'rake',
  // Where the Rakefile could be read, the calls that follow say more.
  kindOf: (call) => (call.delegates ? undefined : byTaskName(call)),
  async narrow(command, folder) {
    const [, name = ''] = /\brake ([\w:]+)(?: TESTOPTS=\S+)?$/.exec(command.line) ?? [];
    if (!name || !command.runs(/^rake$/)) return undefined;
    const working = [...reachedFrom([name], await tasksOf(folder)).values()].filter((it) => it?.maker ?? it?.body);
    return working.length === 1 && working[0]?.maker === 'Rake::TestTask' ? `${command.line} TEST=${TESTS}` : undefined;
  },
};
