import assert from 'node:assert/strict';
import { loadSettings } from '../../../src/config/user-settings';
import { keyVariable } from '../../../src/model/keys';
import { ContextOverflowError } from '../../../src/model/model';
import { openModel } from '../../../src/model/open';
import { tariffOf } from '../../../src/model/prices';
import { makeFolder } from '../../support/folders';
import { streamEvents } from '../../support/scripted-anthropic';
import { KEY, asker, chatText, fail, modelOn, serve, settingsWith, stream, user } from './servers';

const hello = stream(streamEvents({ text: 'Hello' }));
const chat = (model, ...handlers) => modelOn({ provider: 'openai', model }, KEY, ...handlers);
const delta = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
const CALL = { index: 0, id: 'c1', function: { name: 'read_file', arguments: '{}' } };
const history = ({ blocks }) => [
  user('Fix it.'),
  { role: 'assistant', blocks },
  { role: 'user', blocks: [{ type: 'tool-result', callId: 'c1', text: 'one' }, ...user('Hurry.').blocks] },
];
const answer = (status, body) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' }).end(JSON.stringify(body));

describe('a gateway to Claude', () => {
  async function headersWith(variables, layer = () => ({})) {
    const { endpoint, requests } = await serve(hello);
    const env = { FIX_UNTIL_GREEN_HOME: makeFolder(), ANTHROPIC_BASE_URL: endpoint, ...variables };
    const settings = await loadSettings(env, layer(endpoint));
    await asker(await openModel(settings, env[keyVariable(settings)] ?? KEY)).ask();
    const { headers } = requests[0];
    return [headers['x-api-key'], headers.authorization, headers['anthropic-workspace-id']];
  }

  it("gets the bearer token beside its address, and then not Anthropic's key", async () => {
    const variables = { ANTHROPIC_AUTH_TOKEN: 'token', ANTHROPIC_API_KEY: 'key' };
    assert.deepEqual(await headersWith(variables), [undefined, 'Bearer token', undefined]);
    assert.deepEqual(await headersWith({ ANTHROPIC_API_KEY: 'key' }), ['key', undefined, undefined]);
  });

  it('gets its own key under both names, and no token that is for another address', async () => {
    const variables = { ANTHROPIC_BASE_URL: '', ANTHROPIC_AUTH_TOKEN: 'token' };
    assert.deepEqual(await headersWith(variables, (endpoint) => ({ endpoint })), [KEY, `Bearer ${KEY}`, undefined]);
  });

  it('is told the workspace, and its absence is named', async () => {
    assert.equal((await headersWith({ ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' }))[2], 'wrkspc_1');
    const { ask } = await modelOn({}, KEY, fail(400, { message: 'anthropic-workspace-id is required' }));
    await assert.rejects(ask(), /ANTHROPIC_WORKSPACE_ID/);
  });

  it('may stay silent for longer than Anthropic, whose pings it may drop', async () => {
    const idleMs = async (layer) => (await openModel(await settingsWith(layer), KEY)).connection.idleMs;
    assert.deepEqual([await idleMs({}), await idleMs({ endpoint: 'http://localhost:4000' })], [90_000, 290_000]);
  });

  it('is waited for when it says "too many tokens" of its rate limit', async () => {
    const message = 'Too many tokens, please wait before trying again.';
    const inStream = stream([{ type: 'error', error: { type: 'throttlingException', message } }]);
    const { ask, retries } = await modelOn({}, KEY, answer(429, { message }), inStream, hello);
    await ask();
    assert.deepEqual(
      retries.map(({ reason }) => /limiting requests/.test(reason)),
      [true, true],
    );
    const tooLarge = await chat('m', fail(429, { message: 'Request too large for m on tokens per min' }));
    await assert.rejects(tooLarge.ask(), ContextOverflowError);
  });
});

describe('an OpenAI-compatible server gets back', () => {
  it("Gemini's signature, on the call that had it", async () => {
    const extra_content = { google: { thought_signature: 'c2ln' } };
    const tool_calls = [
      { ...CALL, extra_content },
      { ...CALL, id: 'c2' },
    ];
    const { ask, requests } = await chat('gemini-3-pro', stream([delta({ tool_calls }, 'stop')]));
    await ask(history(await ask()));
    assert.deepEqual(
      requests[1].body.messages[2].tool_calls.map((call) => call.extra_content),
      [extra_content, undefined],
    );
  });

  it("OpenRouter's reasoning details, each whole and in order", async () => {
    const text = (more) => ({ type: 'reasoning.text', index: 0, ...more });
    const sealed = { type: 'reasoning.encrypted', index: 1, data: 'x' };
    const pieces = [text({ text: 'Look ' }), text({ text: 'first.' }), text({ signature: 's' }), sealed];
    const events = [...pieces.map((it) => delta({ reasoning_details: [it] })), delta({ tool_calls: [CALL] }, 'stop')];
    const { ask, requests } = await chat('vendor/model', stream(events));
    await ask(history(await ask()));
    assert.deepEqual(requests[1].body.messages[2].reasoning_details, [
      text({ text: 'Look first.', signature: 's' }),
      sealed,
    ]);
  });

  it('no user turn straight after a tool result, if it is Mistral by name or by its complaint', async () => {
    const good = stream([delta({ tool_calls: [CALL] }, 'stop')]);
    const complaint = answer(400, { object: 'error', message: "Unexpected role 'user' after role 'tool'" });
    for (const { ask, requests } of [await chat('devstral-2', good), await chat('ours', good, complaint, good)]) {
      await ask(history(await ask()));
      assert.deepEqual(
        requests
          .at(-1)
          .body.messages.slice(3)
          .map(({ role }) => role),
        ['tool', 'assistant', 'user'],
      );
    }
  });

  it('the phase of each message, over the Responses API', async () => {
    const item = { type: 'message', phase: 'commentary', content: [{ type: 'output_text', text: 'Looking.' }] };
    const events = [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: {} },
    ];
    const { ask, requests } = await chat('gpt-6-sol', stream(events));
    await ask(history(await ask()));
    assert.deepEqual(requests[1].body.input[1], {
      type: 'message',
      role: 'assistant',
      content: 'Looking.',
      phase: 'commentary',
    });
  });
});

it("an error in Gemini's list is read", async () => {
  const gemini = async (message) =>
    (await chat('gemini-3-pro', answer(400, [{ error: { code: 400, message } }]))).ask();
  await assert.rejects(gemini('The input token count (2000000) exceeds the maximum'), ContextOverflowError);
  await assert.rejects(gemini('API key not valid. Please pass a valid API key.'), /did not accept the API key/);
});

describe('the cost behind a gateway', () => {
  async function costOf(more, layer = {}) {
    const usage = { prompt_tokens: 1e6, completion_tokens: 1, ...more };
    const { ask } = await modelOn(
      { provider: 'openai', model: 'claude-haiku-4-5', ...layer },
      KEY,
      chatText('a', usage),
    );
    return Number((await ask()).usage.costUsd.toFixed(3));
  }

  it('is what it billed, unless that is no amount or the user set a price', async () => {
    assert.equal(await costOf({ cost: 0.25, cost_details: { upstream_inference_cost: 0.25 } }), 0.25);
    assert.equal(await costOf({ cost: 0.01, is_byok: true, cost_details: { upstream_inference_cost: 0.2 } }), 0.21);
    assert.equal(await costOf({ cost: 0 }), 0);
    for (const cost of [-1, '0.1', null, { total: 1 }]) assert.equal(await costOf({ cost }), 1);
    assert.equal(await costOf({ cost: 900 }, { prices: { 'claude-haiku-4-5': { input: 3, output: 3 } } }), 3);
  });

  it('is the list price under any spelling, on this machine too', () => {
    for (const [model, input] of Object.entries({
      'claude-sonnet-4-6': 3,
      'anthropic/claude-sonnet-5.6': 2,
      'openrouter/anthropic/claude-4.5-haiku:beta': 1,
      'global.anthropic.claude-sonnet-5-6': 2,
      'arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-haiku-4-5-20251001-v1:0': 1,
      'us.anthropic.claude-opus-4-6-v1': 5,
      'claude-opus-4-5@20251101': 5,
      'Claude-Opus-5-6[1m]': 4,
      'openai/gpt-6.1-sol': 2,
      'anthropic/claude-sonnet-9': 10,
      'gpt-oss:20b': 0,
    }))
      assert.equal(tariffOf(model, {}, true).price.input, input, model);
  });
});
