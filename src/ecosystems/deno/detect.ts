import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { CheckKind } from '../../events/checks';
import type { Call } from '../call';
import type { Candidate, Survey } from '../detection';
import type { Folder } from '../folder';
import { isNamedByIgnoreFile } from '../shared/ignored';
import { tidyPath } from '../shared/paths';
import { readConfig, tasksOf } from './tasks';

export const TEST_FILE = /(?:^|\/)(?:(?:[^/]*[._])?test|__tests__\/.*)\.(?:m?[jt]s|[jt]sx)$/;
const RELATIVE_IMPORT = /^(?!\s*[/*]).*?\b(?:from |import\()["'](\.\.?\/[^"']+)/gm;
const NOT_LOADED = /(?:^|\/)_?(?:examples?|bench\w*|scripts?|tools|test_?data|fixtures)\//;
const MOST_SOURCES = 200;
const CHECKERS: { name: string; kind: CheckKind; verb: string; line: string; tasks: string[] }[] = [
  { name: 'lint', kind: 'lint', verb: 'lint', line: 'deno lint', tasks: ['lint', 'lint:check', 'check:lint', 'check'] },
  {
    name: 'format',
    kind: 'lint',
    verb: 'fmt',
    line: 'deno fmt --check',
    tasks: ['fmt:check', 'format:check', 'check:fmt', 'check:format', 'lint', 'check'],
  },
  {
    name: 'types',
    kind: 'typecheck',
    verb: 'check',
    line: 'deno check .',
    tasks: ['typecheck', 'type-check', 'check:types', 'check'],
  },
];

export async function detect(folder: Folder, survey: Survey): Promise<Candidate[]> {
  const [config, tasks] = await Promise.all([readConfig(folder), tasksOf(folder)]);
  // Beside a package.json, the file may be there only to publish or to format.
  const isNodeProject = !!(await folder.find('package.json'));
  const hasTask = (name: string): boolean => Object.hasOwn(config.tasks ?? {}, name);
  const found: Candidate[] = [];
  if (hasTask('test')) {
    const line = tasks.get('test')?.command ?? '';
    const once = line.replace(/ --watch(?:=\S+)?(?= |$)/g, '');
    found.push({ name: 'test', kind: 'test', command: once === line ? 'deno task test' : once });
  } else if ((await folder.ownFiles()).some((file) => TEST_FILE.test(file))) {
    // It is granted only what the project's own config grants.
    const command = config.test?.permissions ? 'deno test -P' : 'deno test';
    found.push({ name: 'test', kind: 'test', command, optional: isNodeProject });
  }

  const covered = found[0] ? await survey.callsOf(found[0].command, folder) : [];
  const lacksBuild = found[0] && hasTask('build') && !covered.some(({ via }) => via.includes('build'));
  const unbuilt = lacksBuild && (await unbuiltModule(folder));
  if (unbuilt) {
    // Such a build mostly downloads its tools, so it is not started unasked.
    const reason = `They import ${unbuilt}, which is not there. Run \`deno task build\` first.`;
    found[0] = { ...found[0]!, optional: true, leftOut: { what: "Deno's tests", reason, isTests: false } };
  }

  const runs = (calls: Call[], verb: string): boolean =>
    calls.some((it) => it.program === 'deno' && it.args[0] === verb);
  for (const { name, kind, verb, line, tasks: names } of CHECKERS) {
    if (runs(covered, verb)) continue;
    let command: string | undefined;
    for (const task of names.filter(hasTask)) {
      const calls = (await survey.callsOf(`deno task ${task}`, folder)).filter(({ delegates }) => !delegates);
      const onlyChecks = calls.every((call) => CHECKERS.some((it) => runs([call], it.verb)));
      if (command || !onlyChecks || !runs(calls, verb)) continue;
      command = `deno task ${task}`;
      covered.push(...calls);
    }
    found.push({ name, kind, command: command ?? line, optional: !command && !config[verb], isGuess: !command });
  }
  return found;
}

/** A module that the code imports, git ignores and nothing has made yet. */
async function unbuiltModule(folder: Folder): Promise<string | undefined> {
  const sources = (await folder.ownFiles()).filter((file) => /\.m?tsx?$/.test(file) && !NOT_LOADED.test(file));
  for (const file of sources.slice(0, MOST_SOURCES))
    for (const [, name = ''] of (await folder.text(file)).matchAll(RELATIVE_IMPORT)) {
      const { path } = folder.at(posix.join(posix.dirname(file), name));
      if (!(await folder.root.find(path)) && (await isNamedByIgnoreFile(path, folder.root))) return path;
    }
  return undefined;
}

/** The root of a workspace tests its members. */
export async function holds(parent: Folder, child: Folder, checks: readonly Candidate[]): Promise<boolean> {
  const { workspace } = await readConfig(parent);
  const members = [workspace?.members ?? workspace].flat().filter((member) => typeof member === 'string');
  const isMember = members.some((member) => picomatch.isMatch(parent.pathTo(child.path), tidyPath(member)));
  return isMember && checks.some(({ kind }) => kind === 'test');
}
