import { LOCAL_SHELL } from '../../shell/shell';
import { simpleCommands } from '../../shell/words';
import type { Candidate, Hints } from '../detection';
import type { Folder } from '../folder';
import { optionalUnless } from '../shared/offered';
import { isOnPath } from '../shared/on-path';
import { textOfWorkflows } from '../shared/workflows';
import { GEMFILES, bundleOf, declaredIn, gemfileForTests } from './gemfiles';
import { TEST_FILE } from './minitest';
import { RAKEFILES, TEST_TASK, type Task, reachedFrom, tasksOf } from './rake';

export const MARKERS = [...GEMFILES, ...RAKEFILES, '.rspec', '*.gemspec'];

const LOAD_TESTS = `ruby -Ilib -Itest -e "Dir['test/**/{*_test,test_*}.rb'].sort.each { |file| require './' + file }" -- -v`;

export async function launch(program: string, folder: Folder): Promise<string> {
  return ((await bundleOf(folder)) ? 'bundle exec ' : '') + (program === TEST_TASK ? 'rake' : program);
}

export async function detect(folder: Folder, hints: Hints): Promise<Candidate[]> {
  const others = await otherSuites(folder);
  const commands = await testCommands(folder, others.length > 0);
  const tests = commands.map((command, index): Candidate => ({ name: index ? 'spec' : 'test', kind: 'test', command }));
  const gemfile = !hints.env?.BUNDLE_GEMFILE && (await gemfileForTests(folder));
  const all = [...tests, ...others].map((check) => (gemfile ? { ...check, env: { BUNDLE_GEMFILE: gemfile } } : check));
  return [...all, ...(await features(folder, commands)), ...(await linters(folder, hints))];
}

/** CI mostly starts Cucumber through a script that cannot be read. */
async function features(folder: Folder, commands: readonly string[]): Promise<Candidate[]> {
  const tasks = reachedFrom(
    commands.flatMap((it) => /\brake (\S+)/.exec(it)?.[1] ?? []),
    await tasksOf(folder),
  );
  if (!(await folder.find('features')) || [...tasks.values()].some((it) => it?.maker?.startsWith('Cucumber')))
    return [];
  const needsBrowser = /capybara|selenium|cucumber-rails/.test(await folder.text(...GEMFILES));
  if (needsBrowser || !/\bcucumber\b/.test(await textOfWorkflows(folder.root))) return [];
  return [{ name: 'features', kind: 'test', command: await launch('cucumber', folder) }];
}

/** A gem further down may be tested by a task above that names it, or by RSpec's pattern. */
export async function holds(parent: Folder, child: Folder): Promise<boolean> {
  const path = parent.pathTo(child.path);
  if (/--pattern[ =]+["']?\*/.test(await parent.text('.rspec')) && (await child.find('spec'))) return true;
  const tasks = [...reachedFrom(['test', 'spec'], await tasksOf(parent)).values()];
  return tasks.some(
    (task) => task?.maker && task.body.split(/[^\w/-]+/).some((word) => `${word}/`.startsWith(`${path}/`)),
  );
}

async function testCommands(folder: Folder, hasOtherTasks: boolean): Promise<string[]> {
  const [files, tasks] = await Promise.all([folder.ownFiles(), tasksOf(folder)]);
  const filesIn = (name: string): string[] => files.filter((it) => it.startsWith(`${name}/`) && TEST_FILE.test(it));
  const [specs, hasTests] = [filesIn('spec'), filesIn('test').length > 0];
  const isMinitestSpec = /require[ (]+["']minitest/.test(
    await folder.text('spec/spec_helper.rb', ...specs.slice(0, 1)),
  );
  // Further down, settings with no specs beside them are mostly a template.
  const mayHaveSpecs = folder.path === '.' || files.some((file) => file.endsWith('_spec.rb'));
  const usesRSpec = (mayHaveSpecs && !!(await folder.find('.rspec'))) || (specs.length > 0 && !isMinitestSpec);
  const rspec = usesRSpec ? [await launch('rspec', folder)] : [];

  if (await folder.find('bin/rails')) {
    const rails = `${LOCAL_SHELL === 'cmd' ? 'ruby ' : ''}bin/rails test -v`;
    if (hasTests || usesRSpec) return [...(hasTests ? [rails] : []), ...rspec];
  }
  // RSpec by itself would load the specs of a sample application along with the project's own.
  const hasAppInSpecs = files.some((file) => /^spec\/[^/]+\/spec\/.*_spec\.rb$/.test(file));
  const name = ['test', 'spec'].find(
    (it) =>
      tasks.has(it) &&
      (it === 'test' ||
        /Test|Spec/.test(tasks.get(it)?.maker ?? '') ||
        hasAppInSpecs ||
        (specs.length > 0 && !usesRSpec)),
  );
  if (!name) {
    // A library such as Hoe may make the task.
    const generic = tasks.size === 0 && (await folder.find(...RAKEFILES)) ? 'rake test' : LOAD_TESTS;
    // With no Ruby beside them, the tests drive a program that has to be built first.
    const hasCode = files.some((file) => file.endsWith('.rb') && !file.startsWith('test/'));
    return [...(hasTests && hasCode && !hasOtherTasks ? [await launch(generic, folder)] : []), ...rspec];
  }
  const needed = reachedFrom([name], tasks);
  const reached = [...needed.values()];
  const isRSpec = (task: Task | undefined): boolean => task?.maker === 'RSpec::Core::RakeTask';
  // Called directly, RSpec can be focused and asked for a report.
  const isPlain = (task: Task | undefined): boolean => !!task && !task.body && (isRSpec(task) || !task.maker);
  const neverFails = reached.some((task) => isRSpec(task) && /\bfail_on_error *= *false/.test(task!.body));
  // Without it, the tests would load no native code, or that of an earlier build.
  const compiles = !needed.has('compile') && reachedFrom(['default'], tasks).has('compile') ? 'compile ' : '';
  if (neverFails || (!compiles && reached.some(isRSpec) && reached.every(isPlain)))
    return [await launch('rspec', folder)];
  const goal = (await remakesSource(needed, folder)) ? testTasksIn(needed) : name;
  const own = await launch(`rake ${compiles}${goal || name}${verbosely(reached)}`, folder);
  return reached.some((task) => isRSpec(task) || /\brspec\b/.test(task?.body ?? '')) || !hasTests
    ? [own]
    : [own, ...rspec];
}

/** Whether one of the task's prerequisites is a file that is under version control, and that Rake would write anew. */
async function remakesSource(needed: ReadonlyMap<string, unknown>, folder: Folder): Promise<boolean> {
  const [text, files] = await Promise.all([folder.text(...RAKEFILES), folder.list()]);
  const made = [...text.matchAll(/^file[ (]+["']([^"']+)["'].* do\b/gm)].map(([, file = '']) => file);
  return made.some((file) => needed.has(file) && files.includes(file));
}

const testTasksIn = (needed: ReadonlyMap<string, Task | undefined>): string =>
  [...needed].flatMap(([own, task]) => (task?.maker?.endsWith('::TestTask') ? own : [])).join(' ');

/** The test tasks that a bare `rake` runs beside `test` and `spec`. */
async function otherSuites(folder: Folder): Promise<Candidate[]> {
  const tasks = await tasksOf(folder);
  const usual = reachedFrom(['test', 'spec'], tasks);
  const others = [...reachedFrom(['default'], tasks)].filter(
    ([name, task]) => !usual.has(name) && (name === 'tests' || task?.maker?.endsWith('::TestTask')),
  );
  const rake = await launch('rake', folder);
  return others.map(([name, task]) => ({ name, kind: 'test', command: `${rake} ${name}${verbosely([task])}` }));
}

/** TESTOPTS takes the place of a task's own options. */
function verbosely(tasks: (Task | undefined)[]): string {
  if (tasks.some((task) => task?.maker === 'Minitest::TestTask')) return ' A=-v';
  const plain = tasks.filter((task) => task?.maker === 'Rake::TestTask');
  return plain.length && !plain.some((task) => task?.body.includes('.options')) ? ' TESTOPTS=-v' : '';
}

async function linters(folder: Folder, hints: Hints): Promise<Candidate[]> {
  const bundle = await bundleOf(folder);
  // The linter of the bundle's own folder takes in those below it.
  if (bundle && bundle.path !== folder.path && (await bundle.find('.rubocop.yml', '.standard.yml'))) return [];
  const declares = await declaredIn(bundle);
  const usesStandard = declares('standard') || !!(await folder.find('.standard.yml'));
  const [gem, program] = usesStandard ? ['standard', 'standardrb'] : ['rubocop', 'rubocop'];
  const isConfigured = usesStandard || !!(await folder.find('.rubocop.yml'));
  if (!isConfigured && !declares(gem)) return [];

  const isAbsent = !declares(gem) && !isOnPath(program, hints.env ?? process.env);
  // Its task may give it only some of the files.
  const isNarrowed =
    !usesStandard && (await tasksOf(folder)).has('rubocop') && /\.patterns\b/.test(await folder.text(...RAKEFILES));
  const command = `${declares(gem) ? 'bundle exec ' : ''}${isNarrowed ? 'rake ' : ''}${program}`;
  // RuboCop adds the words in this file to every call, and no option undoes them.
  const corrects = simpleCommands(await folder.text('.rubocop'))
    .flat()
    .some((word) => /^(?:-[aAx]$|--.*(?:correct|fix))/.test(word));
  if (corrects) return [];
  // A bundle that leaves its linter out does not keep to it.
  return [
    {
      name: 'lint',
      kind: 'lint',
      command,
      ...optionalUnless(isConfigured && (!bundle || declares(gem)), program, isAbsent),
    },
  ];
}

/** A Rakefile mostly does without RuboCop where it cannot be loaded. */
export async function lacks(program: string, folder: Folder): Promise<boolean> {
  const bundle = program === 'rubocop' ? await bundleOf(folder) : undefined;
  if (!bundle || /^ +rubocop \(/m.test(await bundle.text('Gemfile.lock'))) return false;
  return !['rubocop', 'standard'].some(await declaredIn(bundle));
}
