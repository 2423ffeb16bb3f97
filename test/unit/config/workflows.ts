import fs from 'node:fs';
import path from 'node:path';
import { makeFolder } from '../../support/folders';
import { load, manifest } from './projects';

export const WORKFLOW = '.github/workflows/ci.yml';
export const workflow = (steps, job = {}, on = ['pull_request']) => ({
  [WORKFLOW]: JSON.stringify({
    on,
    jobs: { check: { 'runs-on': 'ubuntu-latest', steps: steps.map((run) => (run.trim ? { run } : run)), ...job } },
  }),
});
export const jobs = (all, on: unknown = 'push') => JSON.stringify({ on, jobs: all });
export const CHECKOUT = { uses: 'actions/checkout@v4' };
export const job = (steps, more = {}) => ({
  steps: [CHECKOUT, ...steps.map((run) => (run.trim ? { run } : run))],
  ...more,
});
export const CRATE = { 'Cargo.toml': '[package]\n' };
export const CARGO_TEST = { test: 'cargo test --no-fail-fast' };
export const PYTHON = { 'pytest.ini': '' };
export const PYTEST = { test: 'python3 -m pytest' };
export const scripts = (more) => ({ 'package.json': manifest({ test: 'jest', ...more }) });

const bin = makeFolder();
for (const name of ['black', 'flake8', 'mypy', 'rubocop', 'shellcheck', 'gofmt'])
  fs.writeFileSync(path.join(bin, process.platform === 'win32' ? `${name}.exe` : name), '', { mode: 0o755 });
/** A machine with these linters, and no others. */
export const WITH_LINTERS = { env: { PATH: bin } };

/** The commands that run, by their names, and what is said to be left out. */
export async function plan(files) {
  const { checks, leftOut } = await load(files, WITH_LINTERS);
  return [Object.fromEntries(checks.map(({ name, command }) => [name, command])), leftOut.map(({ what }) => what)];
}

export const named = async (files) => (await plan(files))[1];

export const wholeJob = (name) => `the job "${name}" of ${WORKFLOW}`;
