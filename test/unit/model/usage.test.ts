import assert from 'node:assert/strict';
import { streamEvents } from '../../support/scripted-anthropic';
import { KEY, chatCalls, fail, modelOn, stream, user } from './servers';

const LONG_REQUEST = [user('word '.repeat(8000))];
const LONG_CALL = [{ name: 'read_file', input: { path: 'a'.repeat(4000) } }];
const PAID = { model: 'paid', prices: { paid: { input: 1, output: 1 } } };
const near = (tokens, wanted) =>
  assert.ok(tokens >= wanted && tokens < wanted * 1.05, `${tokens}, not about ${wanted}`);

describe('a try that fails', () => {
  const whole = streamEvents({ tools: LONG_CALL });
  const dropped = stream(whole.slice(0, -3));

  it('is reported at once, before the caller is asked about another, and is no part of the reply', async () => {
    const { ask, requests } = await modelOn({}, KEY, dropped, fail(529, {}), stream(whole));
    const steps = [];
    const reply = await ask(undefined, {
      onWasted: (usage) => steps.push(`wasted ${usage.inputTokens}`),
      beforeRetry: async () => void steps.push(`asked after ${requests.length}`),
      onRetry: () => steps.push('waiting'),
    });
    assert.deepEqual(steps, ['wasted 1000', 'asked after 1', 'waiting', 'asked after 2', 'waiting']);
    assert.equal(reply.usage.inputTokens, 1000);
  });

  it('is the last if the caller throws, and that error passes out as it is', async () => {
    const { ask, requests, retries } = await modelOn({}, KEY, dropped);
    const overBudget = new Error('over budget');
    const wasted = [];
    const io = { onWasted: (usage) => wasted.push(usage), beforeRetry: () => Promise.reject(overBudget) };
    await assert.rejects(ask(undefined, io), (error) => error === overBudget);
    assert.deepEqual([requests.length, retries.length, wasted.length], [1, 0, 1]);
  });

  it('is estimated if the stream broke before the figures came', async () => {
    const call = { index: 0, id: 'c', function: { name: 'read_file', arguments: 'a'.repeat(4000) } };
    const broken = stream([{ choices: [{ index: 0, delta: { tool_calls: [call] } }] }]);
    const { ask } = await modelOn({ provider: 'openai', ...PAID }, KEY, broken, chatCalls([]));
    const wasted = [];
    await ask(LONG_REQUEST, { onWasted: (usage, estimated) => wasted.push({ ...usage, estimated }) });
    near(wasted[0].inputTokens, 10_000);
    assert.deepEqual([wasted.length, wasted[0].outputTokens, wasted[0].estimated], [1, 1000, true]);
  });

  it('is paid for when the model refuses', async () => {
    const { ask } = await modelOn({}, KEY, stream(streamEvents({ text: 'No.', stopReason: 'refusal' })));
    const costs = [];
    await assert.rejects(ask(undefined, { onWasted: ({ costUsd }) => costs.push(costUsd) }), /refused/);
    assert.deepEqual(costs, [0.003]);
  });
});

describe("a server's usage figures", () => {
  const done = {
    type: 'function_call',
    call_id: 'c',
    name: 'read_file',
    arguments: JSON.stringify(LONG_CALL[0].input),
  };
  const formats = {
    Messages: (input_tokens, output_tokens, cached) => [
      PAID,
      stream(
        streamEvents({ tools: LONG_CALL, usage: { input_tokens, output_tokens, cache_read_input_tokens: cached } }),
      ),
    ],
    'Chat Completions': (prompt_tokens, completion_tokens, cached_tokens) => [
      { provider: 'openai', ...PAID },
      chatCalls(LONG_CALL, { usage: { prompt_tokens, completion_tokens, prompt_tokens_details: { cached_tokens } } }),
    ],
    Responses: (input_tokens, output_tokens, cached_tokens) => [
      { provider: 'openai', model: 'gpt-6-sol' },
      stream([
        { type: 'response.output_item.done', item: done },
        {
          type: 'response.completed',
          response: { usage: { input_tokens, output_tokens, input_tokens_details: { cached_tokens } } },
        },
      ]),
    ],
  };
  const replyWith = async ([layer, handler]) => (await modelOn(layer, KEY, handler)).ask(LONG_REQUEST);

  for (const [name, reporting] of Object.entries(formats)) {
    it(`give way to an estimate when they are nonsense, over ${name}`, async () => {
      for (const figure of [-5_000_000, 0, 3, undefined, null, 'NaN', '12', {}, 1e308]) {
        const { usage, costEstimated } = await replyWith(reporting(figure, figure, figure));
        near(usage.inputTokens + usage.cacheReadTokens, 10_000);
        near(usage.outputTokens, 1000);
        assert.ok(costEstimated && usage.costUsd > 0.01 && usage.costUsd < 0.04, `${figure}: ${usage.costUsd}`);
      }
    });

    it(`are kept where they can be true, over ${name}`, async () => {
      const sound = await replyWith(reporting(2000, 300, -1e9));
      assert.deepEqual([sound.usage.inputTokens, sound.usage.outputTokens, sound.costEstimated], [2000, 300, false]);
      const halfSound = await replyWith(reporting(500_000, -1));
      assert.deepEqual([halfSound.usage.inputTokens, halfSound.costEstimated], [500_000, true]);
    });
  }

  it('count cached input as input', async () => {
    const { usage, costEstimated } = await replyWith(formats.Messages(2, 1000, 10_000));
    assert.deepEqual([usage.inputTokens, costEstimated], [2, false]);
  });
});
