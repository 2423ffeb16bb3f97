import assert from 'node:assert/strict';
import { load } from './projects';
import { PYTEST, PYTHON, named, plan } from './workflows';

const FILE = '.circleci/config.yml';
const circle = (config) => ({ ...PYTHON, [FILE]: JSON.stringify(config) });

describe("CircleCI's file", () => {
  it('gives the linters that run, and the steps that are named', async () => {
    const steps = [
      'checkout',
      { run: 'pytest' },
      { run: { name: 'Lint', command: 'flake8 src' } },
      { run: 'frob check' },
    ];
    assert.deepEqual(await plan(circle({ jobs: { test: { steps } } })), [
      { ...PYTEST, flake8: 'flake8 src' },
      ['`frob check`'],
    ]);
  });

  it('is followed through its conditions and its own commands', async () => {
    const commands = { lint: { steps: [{ run: 'flake8 << parameters.where >>' }] } };
    const steps = [{ when: { condition: true, steps: [{ lint: { where: 'lib' } }] } }];
    assert.equal((await plan(circle({ commands, jobs: { test: { steps } } })))[0].flake8, 'flake8 lib');
  });

  it('has nothing run that needs a value from elsewhere, or that is a part of a release', async () => {
    const jobs = { test: { steps: [{ run: 'flake8 << parameters.where >>' }] }, release: { steps: [{ run: 'mypy' }] } };
    assert.deepEqual(await plan(circle({ jobs })), [PYTEST, ['`flake8 …`']]);
  });

  it('is said not to be read whole if its commands call each other without end', async () => {
    const commands = { again: { steps: Array(50).fill('again') } };
    const config = { commands, jobs: { test: { steps: [{ run: 'pytest' }, 'again'] } } };
    assert.deepEqual(await named(circle(config)), [`any other checks in ${FILE}`]);
  });

  it('names the servers of a job, and what an orb may run', async () => {
    const test = { docker: [{ image: 'python' }, { image: 'postgres' }], steps: [{ run: 'pytest' }] };
    assert.match((await load(circle({ jobs: { test } }))).leftOut[0].reason, /^Start PostgreSQL/);
    const config = { orbs: { py: 'a/b@1' }, jobs: { test: { steps: [{ run: 'pytest' }] } } };
    assert.deepEqual(await named(circle(config)), [`any other checks in ${FILE}`]);
  });
});
