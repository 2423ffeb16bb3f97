import type { CheckKind } from '../../events/checks';
import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Hints, Candidate } from '../detection';
import type { Folder } from '../folder';
import { optionalUnless } from '../shared/offered';
import { valueAt } from '../shared/data-files';
import { isOnPath } from '../shared/on-path';
import { pythonFor } from './environment';
import { packagesIn, toolTable } from './pyproject';
import { ruffSettings } from './ruff';

const SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini'];
const REQUIREMENTS = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt', 'Pipfile', 'setup.py'];
const TEST_FILE = /(^|\/)(test[^/]*|[^/]+_test)\.py$/;
const IN_TESTS = /(^|\/)tests?\//;
const NEEDS_PYTEST = /^(async )?def test|^class Test\w*:(?:\n+ .*)*?\n+ +(async )?def test|^(import|from) pytest/m;

export const MARKERS = [...SETTINGS, ...REQUIREMENTS, 'pytest.ini', 'manage.py'];

export async function detect(folder: Folder, hints: Hints): Promise<Candidate[]> {
  const interpreter = await pythonFor(folder, hints);
  const settings = await folder.text(...SETTINGS);
  const mentions = `${settings}\n${await folder.text(...REQUIREMENTS)}`;
  const found: Candidate[] = [];
  const tests = await testArguments(folder, mentions);
  // Bindings to the code around them can be imported only once they are built into an environment.
  const isUnbuilt = folder.path !== '.' && /^python3?$/.test(interpreter) && /\bext_modules\b/.test(mentions);
  if (tests)
    found.push({
      name: 'test',
      kind: 'test',
      command: `${interpreter} ${tests}`,
      ...(isUnbuilt && { optional: true }),
    });

  const ruff = await ruffSettings(folder);
  async function add(name: string, kind: CheckKind, line: string, isConfigured: boolean): Promise<void> {
    const [tool = '', ...args] = line.split(' ');
    const { run, isAbsent } = await toolNamed(tool, folder, hints);
    const isMentioned = mentions.split(/\W/).includes(tool) || (tool === 'ruff' && ruff.length > 0);
    // One that is only offered may be turned on by a hook's name, so it must be able to start.
    if (isConfigured || (isMentioned && !isAbsent))
      found.push({ name, kind, command: [run, ...args].join(' '), ...optionalUnless(isConfigured, tool, isAbsent) });
  }

  const formats = ruff.some((table) => valueAt(table, 'format'));
  // Beside another linter, settings with no rules are mostly for an editor.
  const hasRules = ruff.some((table) =>
    ['lint', 'select', 'extend-select', 'extend'].some((key) => valueAt(table, key)),
  );
  await add('lint', 'lint', 'ruff check --no-fix .', hasRules || (ruff.length > 0 && !(await folder.find('.flake8'))));
  await add('format', 'lint', 'ruff format --check .', formats);

  const mypyTable = await toolTable(folder, 'mypy');
  const ini = await folder.text('setup.cfg', 'tox.ini', 'mypy.ini', '.mypy.ini');
  const mypySection = /^\[mypy\].*(?:\n(?!\[).*)*/m.exec(ini)?.[0];
  const namesFiles = ['files', 'packages', 'modules'].some(
    (key) => valueAt(mypyTable, key) || new RegExp(`^\\s*${key}\\s*=`, 'm').test(mypySection ?? ''),
  );
  await add('types', 'typecheck', namesFiles ? 'mypy' : 'mypy .', !!(mypyTable ?? mypySection));

  const usesPyright = /^\[tool\.(?:based)?pyright[.\]]/m.test(settings) || !!(await folder.find('pyrightconfig.json'));
  await add('pyright', 'typecheck', /\bbasedpyright\b/.test(mentions) ? 'basedpyright' : 'pyright', usesPyright);
  return found;
}

/** The tests of the root take in a package below it, unless either says where its own tests are. */
export async function holds(parent: Folder, child: Folder, checks: readonly Candidate[]): Promise<boolean> {
  if (!checks.some(({ kind }) => kind === 'test')) return false;
  const paths = /^\s*testpaths\s*=(\s*\[[^\]]*|.*(?:\n[ \t].*)*)/m.exec(
    await parent.text(...SETTINGS, 'pytest.ini'),
  )?.[1];
  const [top = ''] = parent.pathTo(child.path).split('/');
  if (paths) return paths.split(/[^\w.-]+/).includes(top);
  return (
    !(await toolTable(child, 'pytest')) &&
    !/^\[(?:tool:)?pytest/m.test(await child.text('setup.cfg', 'tox.ini', 'pytest.ini'))
  );
}

export async function toolNamed(
  name: string,
  folder: Folder,
  hints: Hints,
): Promise<{ run: string; isAbsent: boolean }> {
  const interpreter = await pythonFor(folder, hints);
  // A runner must see the project's packages.
  if (/^(?:unittest|py\.?test)$/.test(name))
    return { run: `${interpreter} -m ${name.replace('.', '')}`, isAbsent: false };
  // What tox.ini lists is installed only in tox's own environments.
  const dependencies = await folder.text('setup.cfg', ...REQUIREMENTS);
  const isDependency =
    (await folder.text('uv.lock')).includes(`\nname = "${name}"\n`) ||
    packagesIn(await folder.text('pyproject.toml')).includes(name) ||
    new RegExp(`(^|["'])\\s*${name}\\b(?![.-])`, 'm').test(dependencies);
  const has = async (program: string): Promise<boolean> =>
    /[\\/]/.test(interpreter) &&
    !!(await folder.find(interpreter.replaceAll('\\', '/').replace(/python[\d.]*?(?=(\.exe)?$)/, program)));
  const isBeside = await has(name);
  // The virtualenv has been filled, and without the group of dependencies that holds this tool.
  if (isDependency && !isBeside && (await has('pytest'))) return { run: name, isAbsent: true };
  // However it is started, pyright looks for the project's packages beside the Python on PATH.
  const told =
    name.endsWith('pyright') && /^\S+[\\/]\S+$/.test(interpreter) ? `${name} --pythonpath ${interpreter}` : name;
  if ((isDependency || isBeside) && !/^python3?$/.test(interpreter))
    return { run: `${interpreter} -m ${told}`, isAbsent: false };
  // It is installed apart from the project, as with pipx, or only where pre-commit or tox can run it.
  return { run: told, isAbsent: !isDependency && !isOnPath(name, hints.env ?? process.env) };
}

async function testArguments(folder: Folder, mentions: string): Promise<string | undefined> {
  // It sets up what the tests need, such as Django's settings, unless it leaves that to pytest.
  const own = await folder.find('runtests.py', 'run_tests.py', 'tests/runtests.py');
  if (own) return (await onlyStartsPytest(own, folder)) ? '-m pytest' : own;
  const usesPytest =
    /(?<!flake8-)\bpytest\b/.test(mentions) || (await folder.find('pytest.ini', 'conftest.py', 'tests/conftest.py'));
  if (usesPytest) return '-m pytest';
  const [main] = (await folder.list()).flatMap((file) => /^(\w+\/tests?)\/__main__\.py$/.exec(file)?.[1] ?? []);
  if (main) return `-m ${main.replace('/', '.')}`;
  if (/django/i.test(await folder.text('manage.py'))) return 'manage.py test --noinput -v 2';
  if (/^INSTALLED_APPS\b/m.test(await folder.text('tests/settings.py')))
    return '-m django test --noinput -v 2 --settings=tests.settings tests';

  const all = await folder.ownFiles();
  // A project further down runs its own tests.
  const projects = all.flatMap((file) => /^(.+\/)(?:pyproject\.toml|setup\.py)$/.exec(file)?.[1] ?? []);
  const isOurs = (file: string): boolean =>
    !/^(?:examples?|docs?)\//.test(file) && !projects.some((it) => file.startsWith(it));
  const files = all.filter((file) => TEST_FILE.test(file) && isOurs(file));
  const texts = new Map<string, string>();
  for (const file of files.slice(0, 20)) texts.set(file, await folder.text(file));
  // Beside a folder of tests, a module that asserts nothing is a part of the product.
  if (files.some((file) => IN_TESTS.test(file)))
    for (const [file, text] of texts) if (!IN_TESTS.test(file) && !text.includes('assert')) texts.delete(file);
  const tests = files.filter((file) => /\bdef test/.test(texts.get(file) ?? ''));
  if (!tests.length) return undefined;
  const needsPytest = [...texts.values()].some((text) => NEEDS_PYTEST.test(text));
  if (needsPytest || tests.some((file) => !/(^|\/)test[^/]*$/.test(file))) return '-m pytest';

  // unittest looks only into folders that are packages, and passes when it finds nothing.
  const folders = [...new Set(tests.map((file) => file.replace(/\/?[^/]*$/, '')))];
  const areFound = await Promise.all(folders.map((name) => isPackage(folder, name)));
  if (areFound.every(Boolean)) return '-m unittest -v';
  return folders.length === 1 ? `-m unittest discover -v -s ${quote(folders[0] ?? '.', LOCAL_SHELL)}` : '-m pytest';
}

async function onlyStartsPytest(script: string, folder: Folder): Promise<boolean> {
  const text = await folder.text(script);
  const setsUp = /\benviron\b|\bsys\.path\.(?:insert|append)|\.(?:setup|configure)\(|\bsubprocess\b/.test(text);
  return text.includes('pytest.main(') && !setsUp && !!(await folder.find('conftest.py', 'tests/conftest.py'));
}

async function isPackage(root: Folder, name: string): Promise<boolean> {
  return !name || (!!(await root.find(`${name}/__init__.py`)) && isPackage(root, name.replace(/\/?[^/]*$/, '')));
}
