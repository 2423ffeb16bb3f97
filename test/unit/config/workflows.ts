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
export const CRATE = { 'Cargo.toml': '[package]\n' };
export const CARGO_TEST = { test: 'cargo test --no-fail-fast' };
export const PYTHON = { 'pytest.ini': '' };
export const PYTEST = { test: 'python3 -m pytest' };
export const scripts = (more) => ({ 'package.json': manifest({ test: 'jest', ...more }) });

/** The commands that run, by their names, and what is said to be left out. */
export async function plan(files) {
  const { checks, leftOut } = await load(files);
  return [Object.fromEntries(checks.map(({ name, command }) => [name, command])), leftOut.map(({ what }) => what)];
}
