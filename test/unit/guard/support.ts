import { inspectPatch } from '../../../src/guard/inspect';
import { createPolicy } from '../../../src/guard/policy';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';

export const check = (command: string, more = {}) => ({
  name: 'test',
  kind: 'test',
  command,
  cwd: '.',
  env: {},
  final: false,
  heldOut: [],
  pathMap: {},
  ...more,
});

export const projectOf = (more = {}) => ({
  source: 'config',
  configFiles: [],
  checks: [check('npm test')],
  protected: [],
  exclude: [],
  flaky: [],
  pinned: [],
  actions: [],
  budget: {},
  ...more,
});

export async function policyOf(files = {}, project = {}, options = {}) {
  const workspace = await openWorkspace(makeFolder(files));
  return { workspace, policy: await createPolicy(workspace, projectOf(project), { exclude: [], ...options }) };
}

export const change = (path: string, before?: string | null, after?: string | null) => ({
  path,
  before: typeof before === 'string' ? Buffer.from(before) : null,
  after: typeof after === 'string' ? Buffer.from(after) : null,
});

export const failure = (kind: string, file?: string, more = {}) => ({
  id: 'x',
  kind,
  name: 'x',
  message: '',
  file,
  ...more,
});

/** The objections to giving `files` the new `texts`. Unless `failures` says otherwise, every test file is failing. */
export async function objectionsTo(files, texts, { project = {}, options = {}, ...situation } = {}) {
  const { workspace, policy } = await policyOf(files, project, options);
  const failures = Object.keys(files).flatMap((path) => (policy.isTest(path) ? [failure('test', path)] : []));
  const changes = Object.entries(texts).map(([path, text]) => change(path, files[path], text));
  return inspectPatch(changes, {
    policy,
    workspace,
    failures,
    edits: 'source',
    source: 'model',
    hasReader: false,
    ...situation,
  });
}

/** The same as "level kind" strings. */
export const verdictsOn = async (...input: Parameters<typeof objectionsTo>) =>
  (await objectionsTo(...input)).map(({ level, kind }) => `${level} ${kind}`);
