import { LOCAL_SHELL } from '../../shell/shell';
import type { Candidate } from '../detection';
import type { Folder } from '../folder';
import { textOfWorkflows } from '../shared/workflows';
import { integrationTests } from './failsafe';
import { GRADLE_FILES } from './gradle';

const TEST_TASK = /^task (\w+)\(type: Test\)|^tasks\.register\(["'](\w+)["'], Test\)/gm;
const TESTS_INCLUDED = /\bincludedBuild\([^)]+\)\.task\(["']:test["']/g;
const HAS_MODULES = /<(?:module|subproject)s>/;
const WORKS_ON_JARS =
  /moditect-maven-plugin|maven-shade-plugin|<multiReleaseOutput>true|<goal>(?:unpack|copy)(?:-dependencies)?<|<packaging>maven-plugin</;

export async function detect(folder: Folder): Promise<Candidate[]> {
  const [hasMaven, hasGradle] = await Promise.all([folder.find('pom.xml'), folder.find(...GRADLE_FILES)]);
  return [...(hasMaven ? await mavenTests(folder) : []), ...(hasGradle ? [await gradleTests(folder)] : [])];
}

/** Gradle's settings may work their modules out, so only settings of its own set a folder apart. */
export async function holds(parent: Folder, child: Folder): Promise<boolean> {
  const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
  if ((await parent.text(...GRADLE_FILES)).match(TESTS_INCLUDED)?.some((it) => it.includes(parent.pathTo(child.path))))
    return true;
  if ((await parent.find(...SETTINGS)) && (await child.find(...GRADLE_FILES))) return !(await child.find(...SETTINGS));
  const [top] = parent.pathTo(child.path).split('/');
  const modules = (await parent.text('pom.xml')).matchAll(/<(?:module|subproject)>\s*(?:\.\/)?([^\s</]+)/g);
  return [...modules].some(([, name]) => name === top);
}

async function mavenTests(folder: Folder): Promise<Candidate[]> {
  const maven = `${(await wrapper(folder, 'mvnw', '.cmd')) ?? 'mvn'} -B --fail-at-end`;
  const files = (await folder.ownFiles()).filter((file) => /^(?!(?:.*\/)?src\/)(?:.*\/)?pom\.xml$/.test(file));
  const poms = (await folder.text(...files)).replace(/<!--[^]*?-->/g, '');
  // ModiTect refuses to replace the jar of an earlier run.
  const again = poms.includes('moditect-maven-plugin') ? ' -DoverwriteExistingFiles=true' : '';
  const goal = (await needsJars(folder, poms)) ? `package -Dmaven.javadoc.skip=true${again}` : 'test';
  const tests: Candidate = { name: 'test', kind: 'test', command: `${maven} ${goal}`, buildTool: 'maven' };
  if (await isDropped(folder)) return [{ ...tests, optional: true }];
  return [tests, ...(await integrationTests(folder, maven, poms))];
}

/** A module that its parent no longer lists is seldom kept working. */
async function isDropped(folder: Folder): Promise<boolean> {
  const [, parent] = folder.lineage();
  const name = /<parent>(?:(?!<\/parent>)[^])*?(<artifactId>[^<]+<)/.exec(await folder.text('pom.xml'))?.[1];
  const pom = (await parent?.text('pom.xml'))?.replace(/<parent>[^]*?<\/parent>/, '');
  return !!name && !!pom?.includes(name) && HAS_MODULES.test(pom);
}

/** In the `test` phase a module sees only the classes of the others, and nothing that packaging adds to them. */
async function needsJars(folder: Folder, poms: string): Promise<boolean> {
  const hasModules = HAS_MODULES.test(await folder.text('pom.xml'));
  const inCi = (await textOfWorkflows(folder.root)).match(/\bmvnw? .*/g) ?? [];
  if (inCi.length && inCi.every((line) => / test\b(?!-)/.test(line) && !/package|verify|install/.test(line)))
    return false;
  return hasModules && WORKS_ON_JARS.test(poms);
}

async function gradleTests(folder: Folder): Promise<Candidate> {
  const tool = (await wrapper(folder, 'gradlew', '.bat')) ?? 'gradle';
  const files = await folder.list();
  const names = [...tasksOf(files), ...(await otherTasksOf(folder))];
  // Without cleanTest, tests whose inputs have not changed are called up to date and not run.
  const tasks = names.map((task) => `clean${task[0]!.toUpperCase()}${task.slice(1)} ${task}`);
  const command = `${tool} ${tasks.join(' ')} --continue --no-build-cache --console=plain`;
  const junit = `**/build/test-results/${tasks.length > 1 ? '*' : names[0]}/*.xml`;
  // A build of the project's own plug-ins has a `test` task, and mostly no tests.
  const optional = folder.path !== '.' && !files.some((file) => /test|spec/i.test(file));
  return {
    name: 'test',
    kind: 'test',
    command,
    junit,
    marker: await folder.find(...GRADLE_FILES),
    buildTool: 'gradle',
    ...(optional && { optional }),
  };
}

/** Kotlin Multiplatform has a task for each platform, and `test` starts none of them. */
function tasksOf(files: readonly string[]): string[] {
  const has = (sources: string): boolean => files.some((file) => `/${file}`.includes(`/src/${sources}/`));
  if (!has('jvmTest') && !(has('commonTest') && has('jvmMain'))) return ['test'];
  return has('test') ? ['test', 'jvmTest'] : ['jvmTest'];
}

/** The build's own test tasks that are a part of `check`, and are not named for needing more. */
async function otherTasksOf(folder: Folder): Promise<string[]> {
  const text = await folder.text(...GRADLE_FILES);
  const names = [...text.matchAll(TEST_TASK)].map((match) => match[1] ?? match[2] ?? '');
  const inCheck = text.match(/^check\.dependsOn\b.*/gm)?.join() ?? '';
  return names.filter(
    (name) => inCheck.split(/\W/).includes(name) && !/integ|func|e2e|smoke|perf|jdk|java\d/i.test(name),
  );
}

/** The project's own launcher, here or further up. */
async function wrapper(folder: Folder, name: string, windowsEnding: string): Promise<string | undefined> {
  const file = LOCAL_SHELL === 'cmd' ? name + windowsEnding : name;
  for (const place of folder.lineage()) {
    if (!(await place.find(file))) continue;
    const way = `${folder.pathTo(place.path)}/${file}`;
    return LOCAL_SHELL === 'cmd' ? way.replaceAll('/', '\\') : way;
  }
  return undefined;
}
