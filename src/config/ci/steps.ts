import type { Folder } from '../../ecosystems/folder';
import { githubSteps } from './github';
import { gitlabSteps } from './gitlab';
import { noxSteps } from './nox';
import { preCommitSteps } from './pre-commit';
import { type Step, UNREAD_CI } from './step';
import { toxSteps } from './tox';

/** Each of these installs environments of its own, so what it would run stands in its place. */
const STANDS_FOR_OTHERS = /(?:^|[\s/])(?:tox|nox|pre-commit|prek)(?:[\s/]|$)|^pre-commit-ci\//;

const UNREAD = ['.circleci/config.yml', 'azure-pipelines.yml', 'Jenkinsfile', 'bitbucket-pipelines.yml'];
const OLDER = ['.travis.yml', 'appveyor.yml', '.appveyor.yml'];

const demandsOf = ({ needs, followsBuild }: Step): number => (needs ? 2 : Number(!!followsBuild));

/** All that the project's own files say is run on a change, each once. */
export async function ciSteps(root: Folder): Promise<Step[]> {
  const hosted = (await Promise.all([githubSteps(root), gitlabSteps(root)])).flat();
  const text = await root.text(...new Set(hosted.map(({ origin }) => origin)));
  // Each is told what to run on its line, or by a variable such as TOXENV.
  const askedOf = (tool: string): string =>
    [
      ...hosted.flatMap(({ line }) => new RegExp(`\\b${tool} (.*)`).exec(line)?.[1] ?? []),
      ...(text.match(new RegExp(`(?<=\\b${tool}[-_]?(?:env|session)"?: *)[^$}\\n]*`, 'gi')) ?? []),
    ].join(' ');
  const local = await Promise.all([
    toxSteps(root, askedOf('tox')),
    noxSteps(root, askedOf('nox')),
    preCommitSteps(root),
  ]);
  const steps = new Map<string, Step>();
  for (const step of [...hosted, ...local.flat()].filter(({ line }) => !STANDS_FOR_OTHERS.test(line))) {
    const key = `${step.cwd}\0${step.line}`;
    const earlier = steps.get(key);
    if (!earlier || demandsOf(step) < demandsOf(earlier)) steps.set(key, step);
  }
  // A service that has been given up for another often leaves its file behind.
  const files = await Promise.all([...UNREAD, ...(hosted.length ? [] : OLDER)].map((file) => root.find(file)));
  const unread = files.flatMap((origin) => (origin ? { line: UNREAD_CI, isName: true, cwd: '.', origin } : []));
  return [...steps.values(), ...unread];
}
