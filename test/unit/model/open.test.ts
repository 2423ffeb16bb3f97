import assert from 'node:assert/strict';
import { modelName, needsKey, openModel } from '../../../src/model/open';
import { costOf, tariffOf } from '../../../src/model/prices';
import { settingsWith } from './servers';

describe('opening a model', () => {
  it('needs a key for all but local servers and the editor', async () => {
    const needs = async (layer) => needsKey(await settingsWith(layer));
    for (const host of ['localhost:11434', '127.0.0.1', '[::1]:8080', '192.168.1.20', 'studio.local'])
      assert.equal(await needs({ provider: 'openai', endpoint: `http://${host}/v1` }), false, host);
    for (const host of ['localhost.example.com', '127.0.0.1.example.com', 'example.com'])
      assert.equal(await needs({ provider: 'openai', endpoint: `http://${host}/v1` }), true, host);
    assert.equal(await needs({ provider: 'vscode' }), false);
    assert.equal(await needs({ endpoint: 'http://localhost:4000' }), true, 'a gateway to Claude');
    assert.equal(await needs({ endpoint: 'http://localhost:4000', model: 'small' }), false);
  });

  it('says what is missing', async () => {
    const open = async (layer, key?) => openModel(await settingsWith(layer), key);
    await assert.rejects(open({}, ' '), /no API key for api.anthropic.com. Set ANTHROPIC_API_KEY/);
    await assert.rejects(open({ provider: 'openai' }), /Set OPENAI_API_KEY/);
    await assert.rejects(open({}, 'sk-ant-abc…'), /character that no key has/);
    await assert.rejects(open({ provider: 'openai', endpoint: 'http://localhost:11434' }), /No model is chosen/);
    await assert.rejects(open({ provider: 'vscode' }), /only inside VS Code/);
  });

  it("knows the price of each provider's default", async () => {
    for (const provider of ['anthropic', 'openai'])
      assert.equal(tariffOf(modelName(await settingsWith({ provider })), {}, false).estimated, false);
  });
});

describe('prices', () => {
  const cost = (model, inputTokens, own = {}) =>
    costOf(
      { inputTokens, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 },
      tariffOf(model, own, false).price,
    );

  it('ignore the date in a name', () => assert.equal(cost('claude-haiku-4-5-20251001', 1e6), 1));

  it("are the user's own where given", () =>
    assert.equal(cost('claude-opus-5-6', 1e6, { 'claude-opus-5-6': { input: 3, output: 9 } }), 3));

  it('rise for a long request to Haiku 5.5', () => {
    assert.equal(cost('claude-haiku-5-5', 100_000), 0.01);
    assert.equal(cost('claude-haiku-5-5', 200_000), 0.1);
  });

  it('are the highest known, as an estimate, for an unknown hosted model', () => {
    for (const model of ['claude-sonnet-5-9', 'constructor'])
      assert.deepEqual(tariffOf(model, {}, false), { price: { input: 10, output: 50 }, estimated: true });
  });
});
