import assert from 'node:assert/strict';
import { load } from './projects';
import { CARGO_TEST, CRATE, PYTEST, PYTHON, WORKFLOW, job, jobs, plan, wholeJob } from './workflows';

const project = (all, on?) => ({ ...PYTHON, [WORKFLOW]: jobs(all, on) });

describe("the account of CI's jobs", () => {
  const cases = {
    'names what a job ends with, whatever it is called': [{ a: job(['frob the/sources']) }, ['`frob the/sources`']],
    'names what comes before a check, unless it plainly prepares': [
      { a: job(['frob it', 'frob setup', 'pytest']) },
      ['`frob it`'],
    ],
    'names what comes after one': [{ a: job(['pytest', 'frob it']) }, ['`frob it`']],
    'but not a by-product of it': [{ a: job(['pytest', 'lcov -c']) }, []],
    'names all that a lint job runs': [{ lint: job(['frob it', 'spellright docs']) }, ['`frob it`, `spellright docs`']],
    'names a job in which no check can be pointed to': [{ pins: job(['pip install .']) }, [wholeJob('pins')]],
    'names a step by its title where its commands only move files': [
      { a: job(['pytest', { name: 'Test on a board', run: 'ssh board ./go' }]) },
      ['the step "Test on a board"'],
    ],
    'names a step that is written in another language': [
      { a: job(['pytest', { name: 'Check the tables', shell: 'python', run: 'assert tables()' }]) },
      ['the step "Check the tables"'],
    ],
    'names an action of any name, and once for all its stages': [
      { a: job(['x/scanner/prime@v1', 'x/scanner/judge@v1'].map((uses) => ({ uses }))) },
      ['x/scanner/judge'],
    ],
    'names a rehearsal of a release, and a floor for coverage': [
      { a: job(['pytest', 'coverage report --fail-under=90']), b: job(['frob publish --dry-run']) },
      ['`coverage report --fail-under=90`', '`frob publish --dry-run`'],
    ],
    'names tox where its file cannot be read': [{ a: job(['tox -e style']) }, ['`tox -e style`']],
    'names the tests again where a job gives them other variables': [
      { a: job(['pytest'], { env: { FORCE_COLOR: 1, PYTHON: '3.12' } }), b: job(['pytest'], { env: { PURE: 1 } }) },
      ['`PURE=1 pytest`'],
    ],
    "names a job that tries the project's own action": [{ a: job([{ uses: './' }]) }, [wholeJob('a')]],
    'tells the tasks of one program apart': [
      { a: job(['frob task check-a']), b: job(['frob task check-b']) },
      ['`frob task check-a`', '`frob task check-b`'],
    ],
    'passes over a job without the code': [{ a: { steps: [{ run: 'frob it' }, { uses: 'x/greeter@v1' }] } }, []],
    'passes over a job that works for others': [{ a: job(['frob it'], { outputs: { all: 'x' } }) }, []],
    'passes over a job that follows a merge': [{ a: job(['frob it']) }, [], { push: { branches: ['main'] } }],
    'passes over a job that sends something away': [{ a: job(['frob it', 'git push']) }, []],
  };
  for (const [title, [all, notChecked, on]] of Object.entries(cases))
    it(title, async () => assert.deepEqual(await plan(project(all, on)), [PYTEST, notChecked]));

  it('names a job that only builds, unless that is the plain build which the tests make too', async () => {
    const all = { build: job(['cargo build']), oldest: job(['cargo check']), test: job(['cargo test']) };
    assert.deepEqual(await plan({ ...CRATE, [WORKFLOW]: jobs(all) }), [CARGO_TEST, [wholeJob('oldest')]]);
  });

  it('says which jobs, and why, once for those that are alike', async () => {
    const on = (database) => job([`pytest -m ${database}`]);
    const { leftOut } = await load(project({ unit: job(['pytest']), one: on('a'), two: on('b') }));
    assert.deepEqual(leftOut, [
      {
        what: '`python3 -m pytest -m a` (and 1 more form)',
        reason: `It is in the jobs "one", "two" of ${WORKFLOW}, which may do more than is done here. CI adds \`-m a\`, \`-m b\`.`,
      },
    ]);
  });

  it('names steps of one title in each workflow that has one', async () => {
    const board = (to) => jobs({ a: job([{ name: 'Test', run: `ssh ${to} ./go` }]) });
    const { leftOut } = await load({ ...PYTHON, [WORKFLOW]: board('a'), '.github/workflows/b.yml': board('b') });
    assert.deepEqual(
      leftOut.map(({ what }) => what),
      ['the step "Test"'],
    );
    assert.match(leftOut[0].reason, /"a" of \S+b\.yml; the job "a" of \S+ci\.yml/);
  });

  it('says that the jobs which GitLab includes from elsewhere are not read', async () => {
    const files = { ...PYTHON, '.gitlab-ci.yml': 'include:\n  - project: all/shared\n    file: a.yml\n' };
    assert.deepEqual(await plan(files), [PYTEST, ['any other checks in .gitlab-ci.yml']]);
  });

  it('runs a suite once where CI names its manifest from further up', async () => {
    const files = {
      'lib/Cargo.toml': '[package]\n',
      [WORKFLOW]: jobs({ a: job(['cargo test --manifest-path lib/Cargo.toml']) }),
    };
    assert.deepEqual(await plan(files), [{ 'lib:test': CARGO_TEST.test }, []]);
  });

  it("knows a project's tests where CI names them from further up", async () => {
    const files = {
      'api/pytest.ini': '',
      'api/tests/test_a.py': '',
      [WORKFLOW]: jobs({ a: job(['pytest api/tests']) }),
    };
    assert.deepEqual(await plan(files), [{ 'api:test': 'python3 -m pytest' }, []]);
  });
});
