import assert from 'node:assert/strict';
import { resolveBudget } from '../../../src/config/budget';
import { parsePin } from '../../../src/config/pins';
import { loadSettings } from '../../../src/config/user-settings';
import { makeFolder } from '../../support/folders';

const home = (settings = {}) => ({ FIX_UNTIL_GREEN_HOME: makeFolder({ 'config.json': JSON.stringify(settings) }) });

describe('personal settings', () => {
  it('are cautious by default', async () => {
    const { provider, approval, backend, maxCostUsd } = await loadSettings({ HOME: makeFolder() });
    assert.deepEqual([provider, approval, backend, maxCostUsd], ['anthropic', 'ask', 'local', 10]);
  });

  it("come from the user's config folder", async () => {
    const HOME = makeFolder({ '.config/fix-until-green/config.json': '\ufeff{ "model": "mine", /* for now */ }' });
    const variable = process.platform === 'win32' ? 'APPDATA' : 'XDG_CONFIG_HOME';
    assert.equal((await loadSettings({ HOME })).model, 'mine');
    assert.equal((await loadSettings({ HOME, [variable]: makeFolder() })).model, undefined);
    assert.equal((await loadSettings({ HOME, [variable]: '.' })).model, 'mine');
  });

  it('rank flags, then the editor, the environment and the file', async () => {
    const env = { ...home({ model: 'file' }), FIX_UNTIL_GREEN_MODEL: 'env' };
    const model = async (...layers) => (await loadSettings(...layers)).model;
    assert.equal(await model(env, { model: 'editor' }, { model: 'flag' }), 'flag');
    assert.equal(await model(env, { model: 'editor' }, { model: undefined }), 'editor');
    assert.equal(await model(env, { model: '' }), 'env');
    assert.equal(await model({ ...env, FIX_UNTIL_GREEN_MODEL: '' }), 'file');
  });

  it('add up exclusions, and merge groups', async () => {
    const env = home({ exclude: ['a'], gibil: { keep: true } });
    const settings = await loadSettings(env, { exclude: ['b'], gibil: { keep: undefined, server: 'mine' } });
    assert.deepEqual(settings.exclude, ['a', 'b']);
    assert.deepEqual(settings.gibil, { forwardEnv: [], useProjectFile: false, keep: true, server: 'mine' });
  });

  it("never send one provider's key to another's endpoint", async () => {
    const env = home({ provider: 'openai', model: 'small', endpoint: 'http://localhost:1' });
    assert.equal(
      (await loadSettings({ ...env, ANTHROPIC_BASE_URL: 'http://localhost:2' })).endpoint,
      'http://localhost:1',
    );
    const switched = await loadSettings({ ...env, OPENAI_BASE_URL: 'http://localhost:3' }, { provider: 'anthropic' });
    assert.deepEqual([switched.endpoint, switched.model], [undefined, undefined]);
  });

  it('name where a mistake is', async () => {
    await assert.rejects(loadSettings(home({ modle: 'x' })), /config.json: unknown key "modle". Did you mean "model"/);
    await assert.rejects(
      loadSettings({ ...home(), ANTHROPIC_BASE_URL: 'localhost:80' }),
      /ANTHROPIC_BASE_URL: endpoint must be a URL/,
    );
    await assert.rejects(
      loadSettings({ ...home(), FIX_UNTIL_GREEN_MAX_COST_USD: '1,5' }),
      /_USD: maxCostUsd must be a number/,
    );
    await assert.rejects(loadSettings(home(), { backend: 'cloud' }), /backend must be "local" or/);
  });
});

describe('the budget', () => {
  const budget = (ofProject, maxCostUsd, asked?) => resolveBudget({ budget: ofProject }, { maxCostUsd }, asked);

  it('has defaults', () => assert.deepEqual(budget({}, 10), { iterations: 8, minutes: 30, costUsd: 2 }));

  it("is the repository's, up to the user's ceiling", () => {
    assert.deepEqual(budget({ iterations: 20, costUsd: 500 }, 10), { iterations: 20, minutes: 30, costUsd: 10 });
    assert.equal(budget({}, 0.5).costUsd, 0.5);
  });

  it('is what a person asks for', () =>
    assert.deepEqual(budget({ minutes: 5 }, 10, { minutes: undefined, costUsd: 25 }), {
      iterations: 8,
      minutes: 5,
      costUsd: 25,
    }));
});

describe('a pin', () => {
  it('may name lines', () => {
    assert.deepEqual(parsePin('C:\\a.js'), { path: 'C:\\a.js' });
    assert.deepEqual(parsePin('a.js:7'), { path: 'a.js', range: { start: 7, end: 7 } });
    assert.throws(() => parsePin('a.js:20-10'), /names no lines/);
  });
});
