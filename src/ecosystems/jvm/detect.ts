import { LOCAL_SHELL } from '../../shell/shell';
import type { Candidate } from '../detection';
import type { Folder } from '../folder';
import { GRADLE_FILES } from './gradle';

export async function detect(folder: Folder): Promise<Candidate[]> {
  const [hasMaven, hasGradle] = await Promise.all([folder.find('pom.xml'), folder.find(...GRADLE_FILES)]);
  return [...(hasMaven ? [await mavenTests(folder)] : []), ...(hasGradle ? [await gradleTests(folder)] : [])];
}

async function mavenTests(folder: Folder): Promise<Candidate> {
  const tool = (await wrapper(folder, 'mvnw', '.cmd')) ?? 'mvn';
  return { name: 'test', kind: 'test', command: `${tool} -B --fail-at-end test`, buildTool: 'maven' };
}

async function gradleTests(folder: Folder): Promise<Candidate> {
  const tool = (await wrapper(folder, 'gradlew', '.bat')) ?? 'gradle';
  // Without cleanTest, tests whose inputs have not changed are called up to date and not run.
  const command = `${tool} cleanTest test --continue --no-build-cache --console=plain`;
  return { name: 'test', kind: 'test', command, junit: '**/build/test-results/test/*.xml', buildTool: 'gradle' };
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
