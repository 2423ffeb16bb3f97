import type { CheckKind } from '../../events/checks';
import type { Call } from '../call';
import type { Candidate, Survey } from '../detection';
import type { Folder } from '../folder';
import { optionalUnless } from '../shared/offered';
import { isOnPath } from '../shared/on-path';
import { textOfWorkflows } from '../shared/workflows';
import { ownProgram, readManifest, scriptCommand } from './composer';

const PHPUNIT_FILES = ['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'];
const ASKS_FOR_COVERAGE = /<coverage\b[^]*<report>\s*<\w/;
/** It refuses to start on a PHP that is newer than itself. */
const OLD_FIXER = /php-cs-fixer": *"(?:[~^]2\.|~?\d+\.\d+\.[\d*]+")/;
const ON_ANY_PHP = { PHP_CS_FIXER_IGNORE_ENV: '1' };
export const MARKERS = ['composer.json', ...PHPUNIT_FILES];

const CHECKERS: { name: string; kind: CheckKind; line: string; configs: string[] }[] = [
  {
    name: 'types',
    kind: 'typecheck',
    line: 'phpstan analyse --no-progress',
    configs: ['phpstan.neon', 'phpstan.neon.dist', 'phpstan.dist.neon'],
  },
  { name: 'psalm', kind: 'typecheck', line: 'psalm --no-progress', configs: ['psalm.xml', 'psalm.xml.dist'] },
  {
    name: 'lint',
    kind: 'lint',
    line: 'phpcs',
    configs: ['phpcs.xml', 'phpcs.xml.dist', '.phpcs.xml', '.phpcs.xml.dist'],
  },
  {
    name: 'format',
    kind: 'lint',
    line: 'php-cs-fixer fix --dry-run --diff',
    configs: ['.php-cs-fixer.php', '.php-cs-fixer.dist.php'],
  },
  { name: 'pint', kind: 'lint', line: 'pint --test', configs: ['pint.json'] },
];

export async function launch(program: string, folder: Folder): Promise<string> {
  const name = program.replace(/\.phar$/, '');
  return (await ownProgram(name, folder)) ?? name;
}

export async function detect(folder: Folder, survey: Survey): Promise<Candidate[]> {
  const test = await testCommand(folder);
  // An extension of the project at the root has an install of its own, which few have made.
  const optional = folder.path !== '.' && !!(await testCommand(folder.root)) && !(await folder.find('vendor'));
  const found: Candidate[] = test ? [{ name: 'test', kind: 'test', command: test, ...(optional && { optional }) }] : [];
  const inTests = test ? await survey.callsOf(test, folder) : [];
  const scripts = await soleCalls(folder, survey);
  for (const { name, kind, line, configs } of CHECKERS) {
    const [program = '', ...args] = line.split(' ');
    if (inTests.some((call) => call.program === program)) continue;
    // A script knows the tool's paths and level. One that only checks comes first.
    const own = scripts.filter(({ call }) => call.program === program).sort((a, b) => +a.rewrites - +b.rewrites)[0];
    const script = own?.call.args.some((word) => /^-b$|baseline|^--alter/.test(word)) ? undefined : own?.command;
    const [path, isConfigured] = [await ownProgram(program, folder), !!(script ?? (await folder.find(...configs)))];
    if (!isConfigured && !path) continue;
    const isInstalledApart = own?.call.word.includes('/') && (await folder.find(own.call.word));
    const isAbsent = !path && !isInstalledApart && !isOnPath(program, survey.env ?? process.env);
    const command = script ?? [path ?? program, ...args].join(' ');
    const env = name === 'format' && OLD_FIXER.test(await folder.text('composer.json')) ? ON_ANY_PHP : undefined;
    found.push({ name, kind, command, env, ...optionalUnless(isConfigured, program, isAbsent) });
  }
  return found;
}

/** A package that is split off only to be published is tested from above, where the config names its folder. */
export async function holds(parent: Folder, child: Folder): Promise<boolean> {
  if ((await testCommand(parent))?.includes(` -c ${parent.pathTo(child.path)}/`)) return true;
  const [top] = parent.pathTo(child.path).split('/');
  const suites = /<testsuites?\b[^]*<\/testsuites?>/.exec(await parent.text(...PHPUNIT_FILES))?.[0] ?? '';
  const folders = [...suites.matchAll(/<directory[^>]*>\s*(?:\.\/)?([^\s</]+)/g)].map(([, name]) => name);
  return folders.includes(top) && !(await testCommand(child));
}

async function testCommand(folder: Folder): Promise<string | undefined> {
  const { scripts } = await readManifest(folder);
  const script = ['test', 'tests', 'phpunit', 'pest'].find((name) => scripts.get(name)?.length);
  // Asked for a report of coverage, the runner fails where PHP has no extension to measure it.
  const plain = ASKS_FOR_COVERAGE.test(await folder.text(...PHPUNIT_FILES)) ? ' --no-coverage' : '';
  if (script) {
    const onlyRuns = /^(?!.*coverage)(?:@php )?[^\s;@]*(?:phpunit|pest)(?: [^&|;]*)?$/s.test(
      scripts.get(script)!.join(';'),
    );
    return scriptCommand(script) + (plain && onlyRuns ? ` --${plain}` : '');
  }
  const pest = await ownProgram('pest', folder);
  const own = pest ?? (await ownProgram('phpunit', folder)) ?? (await ownProgram('simple-phpunit', folder));
  const runner = own && (await turnsOnAssertions(folder.root)) ? `php -d zend.assertions=1 ${own}` : own;
  if (pest ?? (await folder.find(...PHPUNIT_FILES))) return (runner ?? 'phpunit') + plain;
  const tests = await folder.find('tests', 'test');
  const config = tests && (await folder.find(...PHPUNIT_FILES.map((name) => `${tests}/${name}`)));
  return runner && tests && `${runner} ${config ? `-c ${config}` : tests}`;
}

/** The usual php.ini compiles `assert` away, and the runner cannot bring it back. */
async function turnsOnAssertions(root: Folder): Promise<boolean> {
  return /zend\.assertions *= *1/.test((await root.text('Makefile')) + (await textOfWorkflows(root)));
}

/** The scripts that start one program and nothing else. */
async function soleCalls(
  folder: Folder,
  survey: Survey,
): Promise<{ command: string; call: Call; rewrites: boolean }[]> {
  const names = [...(await readManifest(folder)).scripts.keys()].filter((name) => !/^(?:pre|post)-/.test(name));
  const each = names.map(scriptCommand).map(async (command) => {
    const calls = await survey.callsOf(command, folder);
    const [call, ...others] = calls.filter(({ delegates, program }) => !delegates && program !== 'pwd');
    return call && !others.length ? [{ command, call, rewrites: await survey.rewrites(command, folder) }] : [];
  });
  return (await Promise.all(each)).flat();
}
