import assert from 'node:assert/strict';
import { commandEnvironment } from '../../../src/backends/environment';
import { loadSettings } from '../../../src/config/user-settings';
import { UserError } from '../../../src/events/errors';
import { keyVariable } from '../../../src/model/keys';
import { openModel } from '../../../src/model/open';
import { git } from '../../../src/workspace/git';
import { makeFolder } from '../../support/folders';
import { streamEvents } from '../../support/scripted-anthropic';
import { KEY, asker, chatCalls, modelOn, serve, stream, withVariables } from './servers';

const settingsOf = (layer, env = {}) => loadSettings({ FIX_UNTIL_GREEN_HOME: makeFolder(), ...env }, layer);
const variableFor = async (layer, env?) => keyVariable(await settingsOf(layer, env));

describe("the variable that holds an endpoint's key", () => {
  for (const [provider, prefix, own] of [
    ['anthropic', 'ANTHROPIC', 'https://api.anthropic.com/v1'],
    ['openai', 'OPENAI', 'https://eu.api.openai.com/v1'],
  ]) {
    const beside = { [`${prefix}_BASE_URL`]: 'https://gateway.example/v1' };

    it(`is the usual one for ${provider} itself, and for the origin that is set beside it`, async () => {
      assert.equal(await variableFor({ provider }), `${prefix}_API_KEY`);
      assert.equal(await variableFor({ provider, endpoint: own }), `${prefix}_API_KEY`);
      assert.equal(await variableFor({ provider }, beside), `${prefix}_API_KEY`);
      assert.equal(await variableFor({ provider, endpoint: 'https://gateway.example/b' }, beside), `${prefix}_API_KEY`);
    });

    it(`is another for any other origin with ${provider}`, async () => {
      for (const [endpoint, env] of [
        ['https://gateway.example', {}],
        [own.replace('https', 'http'), {}],
        [own.replace('.com', '.com.example'), {}],
        [own, beside],
        ['https://gateway.example:8443', beside],
      ])
        assert.match(await variableFor({ provider, endpoint }, env), /^FIX_UNTIL_GREEN_\w+_KEY$/, endpoint);
    });
  }

  it('is named after the server, and differs between servers', async () => {
    const names = {
      'https://llm.example.com/v1': 'LLM_EXAMPLE_COM',
      'https://llm-example.com': 'LLM__EXAMPLE_COM',
      'http://llm.example.com': 'LLM_EXAMPLE_COM_80',
      'http://localhost:4000': 'LOCALHOST_4000',
      'http://[::1]:4000': '___1__4000',
    };
    for (const [endpoint, name] of Object.entries(names))
      assert.equal(await variableFor({ endpoint }), `FIX_UNTIL_GREEN_${name}_KEY`);
  });

  it('reaches neither a check nor a command that git starts', async () => {
    const env = {
      PATH: process.env.PATH,
      KEPT: 'kept',
      [await variableFor({ endpoint: 'http://localhost:4000' })]: KEY,
    };
    const seenByGit = await git(makeFolder(), ['-c', 'alias.variables=!env', 'variables'], { env });
    for (const seen of [JSON.stringify(commandEnvironment(env, {})), seenByGit])
      assert.deepEqual([seen.includes('kept'), seen.includes(KEY)], [true, false]);
  });
});

for (const [layer, prefix, good] of [
  [{ provider: 'anthropic' }, 'ANTHROPIC', stream(streamEvents({ text: 'Hello' }))],
  [{ provider: 'openai', model: 'small' }, 'OPENAI', chatCalls([])],
  [{ provider: 'openai', model: 'gpt-6-sol' }, 'OPENAI', stream([{ type: 'response.completed', response: {} }])],
])
  describe(`a request to ${layer.model ?? layer.provider}`, () => {
    const redirect = (status, location) => (response) => response.writeHead(status, { location }).end();

    it('follows no redirect to another origin, and names the address', async () => {
      const other = await serve(good);
      for (const status of [301, 302, 303, 307, 308]) {
        const { ask, requests } = await modelOn(layer, KEY, redirect(status, `${other.endpoint}/v1?key=${KEY}`));
        const error = await ask().catch((error) => error);
        assert.ok(error instanceof UserError);
        assert.ok(error.message.includes(`redirects to ${other.endpoint}/v1,`), error.message);
        assert.equal(requests.length, 1);
      }
      assert.equal(other.requests.length, 0);
    });

    it('follows one within the origin, but not in a circle', async () => {
      const moved = await modelOn(layer, KEY, redirect(308, '/moved'), good);
      await moved.ask();
      assert.deepEqual(moved.requests[1], { ...moved.requests[0], url: '/moved' });
      await assert.rejects((await modelOn(layer, KEY, redirect(307, '/again'))).ask(), /redirects to \/again/);
    });

    it("carries the environment's headers only to the environment's endpoint", async () => {
      const { endpoint, requests } = await serve(good);
      await withVariables({ [`${prefix}_CUSTOM_HEADERS`]: 'Gateway-Key: ambient\nTeam: a' }, async () => {
        await asker(await openModel(await settingsOf(layer, { [`${prefix}_BASE_URL`]: endpoint }), KEY)).ask();
        await asker(await openModel(await settingsOf({ ...layer, endpoint }), KEY)).ask();
      });
      assert.deepEqual(
        requests.map(({ headers }) => headers['gateway-key']),
        ['ambient', undefined],
      );
    });
  });
