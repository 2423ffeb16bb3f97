import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { diagnoseEnvironment } from '../../../src/checks/environment';
import { PROJECT_ROOT } from '../../support/folders';
import { checkOf, read, recording, replay, site } from './support';

const diagnose = async (result) => (await diagnoseEnvironment(result.check, result, result.workspace))?.message;

async function diagnoseRun(files, command = 'node --test') {
  const { run, workspace } = await site(files);
  const result = await run({ command });
  assert.notEqual(result.status, 'passed');
  return (await diagnoseEnvironment(checkOf(), result, workspace))?.message;
}

const testing = (...bodies) => ({
  'a.test.js': bodies.map((body, n) => `require('node:test')('t${n}', async () => { ${body} });\n`).join(''),
});

describe('diagnosing the environment', () => {
  const manifest = { 'package.json': '{ "devDependencies": { "not-here": "1" }, "scripts": { "test": "not-here" } }' };

  it('has nothing to say of any recorded failure', async () => {
    const names = fs.readdirSync(`${PROJECT_ROOT}/test/fixtures/output`).filter((name) => name.endsWith('.txt'));
    assert.ok(names.length > 50);
    for (const name of names) assert.equal(await diagnose(await replay(name.slice(0, -4))), undefined, name);
  });

  it('names a declared dependency that is not installed, with the command for the lock file', async () => {
    const files = { ...manifest, 'pnpm-lock.yaml': '', 'a.test.js': "require('not-here/sub');" };
    assert.match(await diagnoseRun(files), /not-here is not installed\. Run `pnpm install`/);
    assert.equal(await diagnoseRun({ ...files, 'node_modules/not-here/index.js': '' }), undefined);
  });

  it("leaves the project's own modules, and typos, to the model", async () => {
    assert.equal(
      await diagnoseRun({ ...manifest, ...testing("require('./not-here');", "require('not-hear');") }),
      undefined,
    );
  });

  it('sees that nothing is installed where the package manager hides the exit code', async () => {
    const said = (line, files) => read(`> not-here\n\n${line}\n ELIFECYCLE  Test failed.\n`, { files }).then(diagnose);
    const files = { ...manifest, 'pnpm-lock.yaml': '' };
    assert.match(await said('sh: 1: not-here: not found', files), /Run `pnpm install`/);
    assert.equal(await said('sh: 1: not-here: not found', { ...files, 'node_modules/a/index.js': '' }), undefined);
    assert.equal(await said('user: not found', files), undefined);
  });

  it('names a missing command', async () => {
    assert.match(await diagnoseRun({}, 'no-such-runner --all'), /`no-such-runner` was not found\. Install it/);
    assert.match(await diagnoseRun(manifest, 'npm test'), /dependencies are not installed\. Run `npm install`/);
  });

  it('names a Python requirement, unless the project has such a module itself', async () => {
    const { output, files } = recording('pytest.broken');
    const missing = output.replaceAll(
      "NameError: name 'missing' is not defined",
      "No module named 'not_installed_anywhere'",
    );
    const given = async (more) => diagnose(await read(missing, { files: { ...files, ...more } }));
    const required = { 'requirements.txt': 'not-installed-anywhere>=2\n' };
    assert.match(await given(required), /pip install -r requirements\.txt/);
    assert.equal(await given({}), undefined);
    assert.equal(await given({ 'pyproject.toml': '[project]\nname = "not-installed-anywhere"\n' }), undefined);
    assert.equal(await given({ ...required, 'src/not_installed_anywhere/__init__.py': '' }), undefined);
  });

  it('names a database that is down only if it explains every failure', async () => {
    const refused = (port) => `throw new Error('connect ECONNREFUSED 127.0.0.1:${port}');`;
    assert.match(await diagnoseRun(testing(refused(5432))), /port 5432, where the tests expect PostgreSQL/);
    assert.equal(await diagnoseRun(testing(refused(5432), refused(3000))), undefined);
    const compared = "require('node:assert').equal('ECONNREFUSED 127.0.0.1:5432', 'a kind message');";
    assert.equal(await diagnoseRun(testing(compared)), undefined);
  });

  describe('where CI starts a server for the check', () => {
    let port;
    let server;
    beforeEach(async () => {
      server = createServer().listen(0, '127.0.0.1');
      await once(server, 'listening');
      ({ port } = server.address());
    });
    afterEach(() => server.close());

    async function diagnoseBoth(...bodies) {
      const { run, workspace } = await site(testing(...bodies));
      const result = await run({ command: 'node --test' });
      const check = { ...checkOf(), asInCi: { servers: { ports: [port], advice: 'Start the store' } } };
      const whileUp = await diagnoseEnvironment(check, result, workspace);
      await once(server.close(), 'close');
      return [whileUp?.message, (await diagnoseEnvironment(check, result, workspace))?.message];
    }
    const fails = (message) => `throw Error('${message}');`;
    const named = () => [
      undefined,
      `Nothing answers on port ${port}, where the tests expect a server. Start the store.`,
    ];

    it('names it for one refusal among other failures, while it is down', async () => {
      assert.deepEqual(await diagnoseBoth(fails('no rows'), fails(`connect ECONNREFUSED 127.0.0.1:${port}`)), named());
    });

    it('names it for a test that only runs out of time', async () => {
      assert.deepEqual(await diagnoseBoth(fails('Timeout of 8000ms exceeded')), named());
    });

    it('leaves other failures, and refusals on other ports, to the model', async () => {
      const bodies = [fails('no rows'), fails('connect ECONNREFUSED 127.0.0.1:3000')];
      assert.deepEqual(await diagnoseBoth(...bodies), [undefined, undefined]);
    });
  });

  it('names a port that another program holds, but not one that the tests fight over', async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const listen = `require('node:net').createServer().listen(${server.address().port}, '127.0.0.1');`;
    assert.match(await diagnoseRun({ 'a.js': listen }, 'node a.js'), /Another program is using port \d+/);
    await once(server.close(), 'close');
    assert.equal(await diagnoseRun({ 'a.js': listen + listen }, 'node a.js'), undefined);
  });
});
