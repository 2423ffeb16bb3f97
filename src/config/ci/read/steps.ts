import type { Folder } from '../../../ecosystems/folder';
import { toolOf } from '../../../ecosystems/tools';
import { OPTION_VARIABLES } from '../../commands/runner-configs';
import { circleSteps } from './circleci';
import { githubSteps } from './github';
import { gitlabSteps } from './gitlab';
import { noxSteps } from './nox';
import { preCommitSteps } from './pre-commit';
import { withServices } from './services';
import { type Step, UNREAD_CI } from './step';
import { callsOfStep } from './step-calls';
import { toxSteps } from './tox';

/** Each of these installs environments of its own, so what it would run stands in its place. */
const TOX = /(?:^|[\s/])tox(?:[\s/]|$)/;
const PASSED_TO_TOX = /\btox (?:.* )?-- ([^$|>]+)$/;
const NOX = /(?:^|[\s/])nox(?:[\s/]|$)/;
const PRE_COMMIT = /(?:^|[\s/])(?:pre[-_]commit|prek)(?:[\s/]|-action|$)|^pre-commit-ci\//;

const AZURE = /^\.?azure-pipelines(?!.*(?:release|publish|nuget|\.bak$))/;
const UNREAD = `.pipelines .azuredevops/pipelines
  .vsts-ci.yml Jenkinsfile bitbucket-pipelines.yml .buildkite .cirrus.yml .drone.yml .woodpecker.yml .woodpecker .builds
  .semaphore .forgejo/workflows .gitea/workflows .teamcity .styleci.yml .bazelci`.split(/\s+/);
const OLDER = ['.travis.yml', 'appveyor.yml', '.appveyor.yml'];

/** All that the project's own files say is run on a change, in the order of each job. */
export async function ciSteps(root: Folder): Promise<Step[]> {
  const read = await Promise.all([githubSteps(root), gitlabSteps(root), circleSteps(root)]);
  const hosted = await withServices(read.flat(), root);
  const text = await root.text(...new Set(hosted.map(({ origin }) => origin)));
  // Each is told what to run on its line, or by a variable such as TOXENV.
  const askedOf = (tool: string): string =>
    [
      ...hosted.flatMap(({ line }) => new RegExp(`\\b${tool} (.*)`).exec(line)?.[1] ?? []),
      ...hosted.flatMap(({ variables = [] }) =>
        variables.flatMap(([name, values]) => (name.toLowerCase().startsWith(tool) ? values : [])),
      ),
      ...(text.match(new RegExp(`(?<=\\b${tool}[-_]?(?:env|session)"?: *)[^$}\\n]*`, 'gi')) ?? []),
    ].join(' ');
  // A service or a tool that has been given up for another often leaves its file behind.
  const hasTests = await startsTests(hosted, root);
  const isInUse = (tool: string): boolean => !hasTests || new RegExp(`\\b${tool}`, 'i').test(text);
  const passed = hosted.map(({ line }) => PASSED_TO_TOX.exec(line)?.[1]).find(Boolean);
  const local = await Promise.all([
    isInUse('tox') ? toxSteps(root, askedOf('tox'), namesEnvironments(hosted), passed) : [],
    isInUse('nox') ? noxSteps(root, askedOf('nox')) : [],
    preCommitSteps(root),
  ]);
  const replaced = [TOX, NOX, PRE_COMMIT].filter((_, index) => local[index]!.length);
  // What a workflow sets for all of its jobs, or for a runner to read, reaches the tools that they start.
  const started = [TOX, NOX, PRE_COMMIT].flatMap((tool, index) => {
    const starts = hosted.filter(({ line }) => tool.test(line));
    const options = starts
      .flatMap(({ variables = [] }) => variables)
      .filter(([name]) => OPTION_VARIABLES.includes(name));
    return local[index]!.map((step) => ({
      ...step,
      shared: starts[0]?.shared,
      variables: [...(step.variables ?? []), ...options],
    }));
  });
  const steps = [...hosted, ...started].map((step) =>
    replaced.some((tool) => tool.test(step.line)) ? { ...step, isReplaced: true } : step,
  );
  const azure = (await root.names()).filter((name) => AZURE.test(name));
  const files = await Promise.all([...azure, ...UNREAD, ...OLDER].map((file) => root.find(file)));
  const unread = files
    .filter((origin) => origin !== undefined)
    .map(async (origin): Promise<Step> => {
      const mayOnlyServe = hasTests && OLDER.includes(origin);
      return { line: UNREAD_CI, isName: true, cwd: '.', origin, mayOnlyServe, source: await root.text(origin) };
    });
  return [...steps, ...(await Promise.all(unread))];
}

/** Whether each call of tox is told its environments, in words that can be read. */
function namesEnvironments(steps: readonly Step[]): boolean {
  const calls = steps.filter(({ line, isName }) => !isName && TOX.test(line) && !/install|--version/.test(line));
  const chosenBy = ({ line, variables = [], shared = [] }: Step): string | undefined =>
    / -e ?(\S+)/.exec(line)?.[1] ??
    [...variables, ...shared]
      .find(([name]) => name === 'TOXENV')?.[1]
      .map((it) => it || '$')
      .join();
  return calls.length > 0 && calls.every((step) => /^(?!ALL)[^$]+$/.test(chosenBy(step) ?? ''));
}

async function startsTests(steps: readonly Step[], root: Folder): Promise<boolean> {
  if (steps.some(({ line, title }) => /test|\b[tn]ox\b|verify/i.test(`${line} ${title}`))) return true;
  const calls = await Promise.all(steps.map(async (step) => (step.isName ? [] : callsOfStep(step, root))));
  return calls.flat().some((call) => toolOf(call)?.kind === 'test');
}
