import type { CheckKind } from '../../events/checks';
import { UserError } from '../../events/errors';
import type { Folder } from '../folder';
import { type PackageManager, packageManagerOf, readManifest, scriptCommand, toolCommand, withArguments } from '../npm';
import { splitCommands } from '../shell';
import { outsideScript } from '../tool-call';
import type { Candidate, Ecosystem } from './ecosystem';
import { readOnly, rewriterIn } from './read-only';

/** For each check, the scripts that may serve, best first. */
export const SCRIPT_ROLES: { name: string; kind: CheckKind; scripts: string[] }[] = [
  { name: 'test', kind: 'test', scripts: ['test', 'test:ci', 'test:run', 'test:unit', 'tests'] },
  { name: 'lint', kind: 'lint', scripts: ['lint', 'lint:check', 'lint:ci', 'eslint'] },
  {
    name: 'types',
    kind: 'typecheck',
    scripts: ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'tsc'],
  },
  { name: 'format', kind: 'lint', scripts: ['format:check', 'check:format', 'prettier:check', 'fmt:check'] },
];

/** What makes each monorepo tool go on past a failing package and skip its cache. */
const THOROUGH: [RegExp, string[]][] = [
  [/(^| )turbo /, ['--continue', '--force']],
  [/(^| )nx (run-many|affected|run|test|lint)\b/, ['--skip-nx-cache']],
  [/(^| )lerna run /, ['--no-bail', '--skip-nx-cache']],
];
/** npm's placeholder, and a runner that stops at the first failing package. */
const UNUSABLE = /no test specified|^yarn workspaces run |^\s*$/;
/** A check must end by itself. */
const WATCHES = / (--watch(All)?(=true)?|(?<=\bvitest )(watch|dev))(?= |$)/g;

export const node: Ecosystem = {
  name: 'node',
  manifests: ['package.json'],
  async detect(folder) {
    const manifest = await readManifest(folder);
    if (!manifest && folder.path !== '.') return [];
    if (!manifest)
      throw new UserError('package.json is not valid JSON, so its scripts cannot be read. Correct it and run again.');
    const found: Candidate[] = [];
    for (const { name, kind, scripts } of SCRIPT_ROLES) {
      const command = await bestScript(scripts, folder);
      if (command) found.push({ name, kind, command });
    }
    if (!found.some(({ kind }) => kind === 'typecheck') && (await folder.find('tsconfig.json')))
      found.push({
        name: 'types',
        kind: 'typecheck',
        command: toolCommand(await packageManagerOf(folder), 'tsc --noEmit'),
        optional: true,
      });
    return found;
  },
};

/** The command for the first of these scripts that is a check as it stands, or else that can be made into one. */
export async function bestScript(names: readonly string[], folder: Folder): Promise<string | undefined> {
  const scripts = (await readManifest(folder))?.scripts;
  const usable = names
    .map((script) => ({ script, text: scripts?.get(script) ?? '' }))
    .filter(({ text }) => !UNUSABLE.test(text) && (!text.match(WATCHES) || splitCommands(text)));
  if (!usable[0]) return undefined;
  const manager = await packageManagerOf(folder);
  for (const { script, text } of usable.length > 1 ? usable : []) {
    if (text.match(WATCHES)) continue;
    const command = asCheck(manager, script, text);
    // `lint:check` is `lint` without its fixing, but `test:unit` is only a part of `test`.
    const isUnfit =
      script === 'test'
        ? (await readOnly<Candidate>({ name: script, kind: 'test', command }, folder, {})).optional
        : await rewriterIn(command, folder);
    if (!isUnfit) return command;
  }
  const best = usable.find(({ text }) => splitCommands(text)) ?? usable[0];
  return asCheck(manager, best.script, best.text);
}

/** The script as it is, unless it would watch, stop at a failing package or replay a cached result. */
function asCheck(manager: PackageManager, script: string, text: string): string {
  const command = scriptCommand(manager, script);
  const parts = splitCommands(text)?.map((words) => words.join(' ')) ?? [];
  const better = parts.map((original) => {
    const part = original.replace(WATCHES, '');
    if (/^pnpm .*(?<= )(-r|--recursive|--filter|-F)\b/.test(part))
      return part.includes('--no-bail') ? part : part.replace('pnpm', 'pnpm --no-bail');
    const missing = THOROUGH.find(([tool]) => tool.test(part))?.[1].filter((flag) => !part.includes(flag)) ?? [];
    return missing.length ? part.replace(/ -- |$/, ` ${missing.join(' ')}$&`) : part;
  });
  const [before, after] = [parts.join(' && '), better.join(' && ')];
  if (after === before) return command;
  if (after.startsWith(`${before} `)) return withArguments(command, after.slice(before.length + 1));
  return better.map((part) => outsideScript(part, (line) => toolCommand(manager, line))).join(' && ');
}

/** One command over all of a workspace's packages, for a root that has no script of its own for it. */
export async function overAllPackages(root: Folder, script: string, packages: number): Promise<string | undefined> {
  const manager = await packageManagerOf(root);
  // These two know what must be built first.
  if ((await root.text('turbo.json', 'turbo.jsonc')).includes(`"${script}"`))
    return toolCommand(manager, `turbo run ${script} --continue --force`);
  if (await root.find('nx.json')) return toolCommand(manager, `nx run-many -t ${script} --skip-nx-cache`);
  // A few packages are better off with a check each, which can be focused.
  if (packages <= 8) return undefined;
  if (manager === 'pnpm') return `pnpm --no-bail -r run ${script}`;
  return manager === 'npm' ? `npm run ${script} --workspaces --if-present` : undefined;
}
