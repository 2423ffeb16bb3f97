import assert from 'node:assert/strict';
import { load } from './projects';
import { CHECKOUT, jobs, plan, PYTEST, PYTHON, scripts, WITH_LINTERS, WORKFLOW, workflow } from './workflows';

const SERVICES = `the services that ${WORKFLOW} starts for the tests`;
const COMPOSE =
  'services:\n  cache:\n    image: redis:7\n    ports: ["7001:6379"]\n  docs:\n    image: nginx\n    ports: ["8080:80"]\n';

describe('the servers that CI starts for the tests', () => {
  const serversOf = async (files) => (await load(files)).checks.find(({ kind }) => kind === 'test').asInCi?.servers;

  it('are known from the job, by their usual ports too', async () => {
    const services = { store: { image: 'postgres:16', ports: ['5433:5432'] } };
    assert.deepEqual(await serversOf({ ...PYTHON, ...workflow(['pytest'], { services }) }), {
      ports: [5432, 5433],
      advice: `Start PostgreSQL as ${WORKFLOW} does`,
    });
  });

  it('are found behind a script, and only those that it starts', async () => {
    const files = {
      ...scripts({ servers: 'docker compose -f test/compose.yml up -d cache' }),
      'test/compose.yml': COMPOSE,
      ...workflow(['npm run servers', 'npm test']),
    };
    assert.deepEqual(await serversOf(files), {
      ports: [6379, 7001],
      advice: `Start Redis as ${WORKFLOW} does, with \`npm run servers\``,
    });
    const { reason } = (await load(files)).leftOut.find(({ what }) => what === SERVICES);
    assert.match(reason, /`npm run servers`.*may clear the data/);
  });

  it('are named where CI starts the tests by a task that cannot be read', async () => {
    const services = { store: { image: 'redis:7' } };
    assert.deepEqual((await serversOf({ ...PYTHON, ...workflow(['frob test'], { services }) })).ports, [6379]);
  });

  it('are found behind an action', async () => {
    const steps = [CHECKOUT, { uses: 'acme/compose-action@v2' }, 'pytest'];
    const { ports } = await serversOf({ ...PYTHON, '.github/docker-compose.yml': COMPOSE, ...workflow(steps) });
    assert.deepEqual(ports, [6379, 7001, 8080]);
  });

  it("listen where the tests' settings say, if they are programs in the background", async () => {
    const files = {
      'phpunit.xml': '<php><server name="STUB" value="http://127.0.0.1:9100/" /></php>',
      ...workflow(['bin/stub-server &', 'phpunit']),
    };
    assert.deepEqual(await serversOf(files), {
      ports: [9100],
      advice: `Start the servers as ${WORKFLOW} does, with \`bin/stub-server &\``,
    });
  });

  it('are not needed by what comes before them, nor by a linter', async () => {
    const start = 'docker container run -d mysql:8';
    const ran = await plan({ ...PYTHON, ...workflow(['pytest', start, 'flake8 shop']) });
    assert.deepEqual(ran, [{ ...PYTEST, flake8: 'flake8 shop' }, []]);
    assert.deepEqual(await plan({ ...PYTHON, ...workflow([start, 'pytest']) }), [PYTEST, [SERVICES]]);
  });

  it('do not hide how the tests are started in a container', async () => {
    const files = {
      'deno.json': '{}',
      'shop_test.ts': '',
      'compose.yaml': 'services:\n  store:\n    image: postgres\n  tests:\n    command: deno test -A\n',
      ...workflow(['docker compose run tests']),
    };
    const [{ command, asInCi }] = (await load(files)).checks;
    assert.deepEqual([command, asInCi.servers.ports], ['deno test -A', [5432]]);
  });

  it("keep a second suite from running, but not a project's only one", async () => {
    const job = { services: { store: { image: 'mongo' } } };
    const only = await load({ 'deno.json': '{}', ...workflow(['deno test -A'], job) }, WITH_LINTERS);
    assert.deepEqual(
      only.checks.map(({ command }) => command),
      ['deno test -A'],
    );
    const store = { ...job, steps: [CHECKOUT, { run: 'npm run test:store' }] };
    const both = { ...scripts({ 'test:store': 'mocha store' }), [WORKFLOW]: jobs({ store }) };
    assert.deepEqual(await plan(both), [{ test: 'npm test' }, ['`npm run test:store`']]);
  });
});
