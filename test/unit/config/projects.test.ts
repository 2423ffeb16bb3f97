import assert from 'node:assert/strict';
import { commands, configured, load, manifest } from './projects';

const GO = { 'go.mod': 'module shop\n', 'a_test.go': '' };
const GO_CHECKS = { test: 'go test -v -count=1 ./...', vet: 'go vet ./...' };
const CRATE = { 'Cargo.toml': '[package]\n', 'src/lib.rs': '' };
const WEB = { 'package.json': manifest({ test: 'jest' }), 'a.test.js': '' };
const API = { 'pyproject.toml': '[tool.pytest.ini_options]\n', 'tests/test_a.py': 'def test_a(): pass\n' };
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const names = async (files) => Object.keys(await commands(files));
const notChecked = async (files) => (await load(files)).leftOut.map(({ what }) => what);

describe('the projects in a tree', () => {
  for (const [title, files, expected] of [
    ['are found beside tests at the root', { ...GO, ...under('a/b/c/ui', WEB) }, ['test', 'vet', 'a/b/c/ui:test']],
    ['include a Go module inside another', { ...GO, ...under('cli', GO) }, ['test', 'vet', 'cli:test', 'cli:vet']],
    ['do not include one that go.work names', { ...under('cli', GO), 'go.work': 'use ./cli\n' }, ['test', 'vet']],
    [
      'do not include a member of a Cargo workspace',
      { 'Cargo.toml': '[workspace]\n', ...under('core', CRATE) },
      ['test'],
    ],
    [
      'include a crate that it excludes',
      { 'Cargo.toml': '[workspace]\nexclude = ["cli"]\n', ...under('cli', CRATE) },
      ['test', 'cli:test'],
    ],
    [
      'do not include a module of a Maven build',
      { 'pom.xml': '<module>core</module>', 'core/pom.xml': '', 'core/A.java': '' },
      ['test'],
    ],
    ['do not include a build file with no code', { ...GO, 'support/build.gradle': '' }, ['test', 'vet']],
    [
      'leave the tests of a Python package to it',
      { 'pyproject.toml': '[tool.uv.workspace]\n', ...under('api', API) },
      ['api:test'],
    ],
    ['run a suite once that two build tools have', { 'pom.xml': '', 'build.gradle': '' }, ['test']],
    [
      'run a suite once that a script starts',
      { 'package.json': manifest({ test: 'cd api && pytest' }), ...under('api', API) },
      ['test'],
    ],
    [
      "prefer other tests to a browser's",
      { 'package.json': manifest({ test: 'playwright test' }), ...under('api', API) },
      ['api:test'],
    ],
    [
      'include a Maven project that is no module',
      { 'pom.xml': '', 'cli/pom.xml': '', 'cli/A.java': '' },
      ['test', 'cli:test'],
    ],
    [
      'include a gem inside another',
      { '.rspec': '', 'guard/.rspec': '', 'guard/spec/a_spec.rb': '' },
      ['test', 'guard:test'],
    ],
    ['do not include examples', { ...GO, ...under('_examples/a', GO) }, ['test', 'vet']],
  ]) {
    it(title, async () => assert.deepEqual(await names(files), expected));
  }

  it("prefer the project's own entry to its tests", async () => {
    assert.deepEqual(await commands({ ...API, 'runtests.py': '' }), { test: 'python3 runtests.py' });
  });

  it('take recipes of just and Task, and follow them to what rewrites', async () => {
    const justfile =
      'tool := "./check"\nlint: tidy\n  {{tool}} style\ntidy:\n  @prettier --write .\ntest *args:\n  {{tool}} {{args}}\n';
    assert.deepEqual(await commands({ justfile }), { test: 'just test' });
    const tasks = 'tasks:\n  test: ./check\n  lint:\n    deps: [tidy]\n  tidy:\n    cmds:\n      - black .\n';
    assert.deepEqual(await commands({ 'Taskfile.yml': tasks }), { test: 'task --force test' });
    assert.deepEqual(await commands({ ...GO, justfile }), GO_CHECKS);
  });
});

describe('tests that no check runs', () => {
  it('are named by their project or their folder', async () => {
    const files = {
      ...WEB,
      ...under('examples/api', API),
      'engine/test/unit/test_stock.ml': '',
      'test/fixtures/a_test.go': '',
    };
    assert.deepEqual(await notChecked(files), ['the tests in engine/test', 'the tests in examples/api']);
  });

  it('are named beside the checks of a config, unless nobody knows what those run', async () => {
    const withCheck = (command) => ({
      ...WEB,
      ...under('api', API),
      ...configured({ checks: [{ name: 'unit', command }] }),
    });
    assert.deepEqual(await notChecked(withCheck('npm test')), ['the tests in api']);
    assert.deepEqual(await notChecked(withCheck('./all-tests')), []);
  });

  it('are those of the projects past the limit', async () => {
    const modules = Object.assign({}, ...[...'abcdefghijklm'].map((name) => under(name, GO)));
    assert.deepEqual(await notChecked(modules), ['the tests in m']);
  });
});
