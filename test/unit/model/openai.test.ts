import assert from 'node:assert/strict';
import { ContextOverflowError } from '../../../src/model/model';
import { KEY, fail, modelOn, stream, user, withVariables } from './servers';

const history = ({ blocks }, callId) => [
  user('Fix it.'),
  { role: 'assistant', blocks },
  {
    role: 'user',
    blocks: [
      { type: 'tool-result', callId, text: 'const a = 1;' },
      { type: 'text', text: 'Hurry.' },
    ],
  },
];

describe('an OpenAI-compatible endpoint', () => {
  const local = (...handlers) => modelOn({ provider: 'openai', model: 'small' }, undefined, ...handlers);
  const delta = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
  const call = (part) => delta({ tool_calls: [{ index: 0, ...part }] });
  const usage = {
    choices: [],
    usage: { prompt_tokens: 900, completion_tokens: 20, prompt_tokens_details: { cached_tokens: 100 } },
  };
  const reading = [
    delta({ reasoning_content: 'Hmm.' }),
    delta({ content: 'Looking.' }),
    call({ id: 'c1', function: { name: 'read_file', arguments: '{"path":' } }),
    call({ function: { arguments: '"a.js"}' } }),
  ];
  const good = stream([...reading, delta({}, 'tool_calls'), usage]);

  it('needs no key and costs nothing when it is local, whatever the environment holds', async () => {
    await withVariables(
      { OPENAI_API_KEY: 'ambient', OPENAI_ORG_ID: 'ambient', OPENAI_ADMIN_KEY: 'ambient' },
      async () => {
        const { ask, requests } = await local(good);
        const reply = await ask();
        assert.deepEqual(reply.usage, {
          inputTokens: 800,
          outputTokens: 20,
          cacheReadTokens: 100,
          cacheWriteTokens: 0,
          costUsd: 0,
        });
        assert.equal(requests[0].url, '/v1/chat/completions');
        assert.equal(requests[0].headers.authorization, undefined);
        assert.doesNotMatch(JSON.stringify(requests), /ambient/);
      },
    );
  });

  it('streams, joins a call from its pieces, and answers it before any other text', async () => {
    const { ask, requests, deltas } = await local(good);
    const reply = await ask();
    assert.deepEqual(deltas, [
      ['thinking', 'Hmm.'],
      ['text', 'Looking.'],
    ]);
    await ask(history(reply, 'c1'));
    assert.deepEqual(requests[1].body.messages.slice(2), [
      {
        role: 'assistant',
        content: 'Looking.',
        reasoning_content: 'Hmm.',
        tool_calls: [{ type: 'function', id: 'c1', function: { name: 'read_file', arguments: '{"path":"a.js"}' } }],
      },
      { role: 'tool', tool_call_id: 'c1', content: 'const a = 1;' },
      { role: 'user', content: 'Hurry.' },
    ]);
  });

  it('tells apart calls that share an index', async () => {
    const calls = ['a', 'b'].map((id) => call({ id, function: { name: 'read_file', arguments: `{"path":"${id}"}` } }));
    const reply = await (await local(stream([...calls, delta({}, 'stop')]))).ask();
    assert.deepEqual(
      reply.blocks.map(({ input }) => input),
      [{ path: 'a' }, { path: 'b' }],
    );
  });

  it('hands on malformed arguments as an invalid input, and gives the call an id', async () => {
    const { ask, requests } = await local(
      stream([call({ function: { name: 'read_file', arguments: "{path: 'a" } }), delta({}, 'stop')]),
    );
    const reply = await ask();
    assert.equal(reply.blocks[0].input, "{path: 'a");
    assert.match(reply.blocks[0].id, /^[a-z\d]{9}$/);
    await ask(history(reply, reply.blocks[0].id));
    assert.equal(requests[1].body.messages[2].tool_calls[0].function.arguments, '{}');
  });

  it('drops a call that was cut off', async () => {
    const reply = await (await local(stream([...reading, delta({}, 'length')]))).ask();
    assert.equal(reply.cutOff, true);
    assert.deepEqual(
      reply.blocks.map(({ type }) => type),
      ['opaque', 'text'],
    );
  });

  it('cuts off a model that repeats itself without end', async () => {
    const again = Array(200).fill(delta({ content: 'again '.repeat(200) }));
    const reply = await (await local(stream([...reading, ...again], 'hang'))).ask();
    assert.equal(reply.cutOff, true);
    assert.ok(!reply.blocks.some(({ type }) => type === 'tool-call'));
  });

  it('asks again when the stream ends without a reason', async () => {
    const { ask, retries } = await local(stream(reading), good);
    assert.equal((await ask()).blocks.length, 3);
    assert.equal(retries.length, 1);
  });

  it('estimates the cost of a paid model whose server reports no usage', async () => {
    const layer = { provider: 'openai', model: 'paid', prices: { paid: { input: 1, output: 1 } } };
    const { ask, requests } = await modelOn(layer, KEY, stream([...reading, delta({}, 'stop')]));
    const reply = await ask();
    assert.ok(reply.usage.costUsd > 0 && reply.costEstimated);
    assert.equal(requests[0].headers.authorization, `Bearer ${KEY}`);
  });

  it('tells no credit from a rate limit, and names an unknown model, a refusal and an overflow', async () => {
    const outcome = async (handler) => (await local(handler)).ask();
    await assert.rejects(outcome(fail(429, { code: 'insufficient_quota', message: 'Quota' })), /no credit left/);
    await assert.rejects(outcome(fail(404, { message: "model 'small' not found" })), /"small" was not found/);
    await assert.rejects(
      outcome(fail(401, { message: 'Who?' })),
      /needs an API key.*FIX_UNTIL_GREEN_127_0_0_1_\d+_KEY/,
    );
    await assert.rejects(outcome(stream([delta({ refusal: 'No.' }, 'stop')])), /refused this request \(No\)/);
    await assert.rejects(
      outcome(fail(400, { code: 'context_length_exceeded', message: 'Long' })),
      ContextOverflowError,
    );
  });
});

describe("OpenAI's own models", () => {
  const gpt = (...handlers) => modelOn({ provider: 'openai', model: 'gpt-6.1-sol' }, KEY, ...handlers);
  const done = (item) => ({ type: 'response.output_item.done', item });
  const reasoning = { type: 'reasoning', id: 'r1', summary: [], encrypted_content: 'sealed' };
  const call = { type: 'function_call', call_id: 'c1', name: 'read_file', arguments: '{"path":"a.js"}' };
  const reading = [
    done(reasoning),
    { type: 'response.output_text.delta', delta: 'Looking.' },
    done({ type: 'message', content: [{ type: 'output_text', text: 'Looking.' }] }),
    done(call),
  ];
  const good = stream([
    ...reading,
    { type: 'response.completed', response: { usage: { input_tokens: 1e6, output_tokens: 1e5 } } },
  ]);

  it('are asked through the Responses API, with their reasoning sent back and nothing stored', async () => {
    const { ask, requests, deltas } = await gpt(good);
    const reply = await ask();
    assert.deepEqual(deltas, [['text', 'Looking.']]);
    assert.equal(reply.usage.costUsd, 3);
    await ask(history(reply, 'c1'));
    assert.equal(requests[1].url, '/v1/responses');
    assert.equal(requests[1].body.store, false);
    assert.deepEqual(requests[1].body.input.slice(1), [
      reasoning,
      { type: 'message', role: 'assistant', content: 'Looking.' },
      call,
      { type: 'function_call_output', call_id: 'c1', output: 'const a = 1;' },
      { type: 'message', role: 'user', content: 'Hurry.' },
    ]);
  });

  it('drop the call of an incomplete reply, and the reasoning that led only to it', async () => {
    const incomplete = {
      type: 'response.incomplete',
      response: { incomplete_details: { reason: 'max_output_tokens' } },
    };
    const { ask, requests } = await gpt(stream([done(reasoning), done(call), incomplete]));
    const { blocks, cutOff } = await ask();
    assert.equal(cutOff, true);
    await ask([user('Fix it.'), { role: 'assistant', blocks }, user('Again.')]);
    assert.deepEqual(
      requests[1].body.input.map(({ content }) => content),
      ['Fix it.', 'Again.'],
    );
  });

  it('are asked again after a failure inside the stream, unless it is an overflow', async () => {
    const failed = (code) => stream([{ type: 'response.failed', response: { error: { code, message: 'No' } } }]);
    const { ask, retries } = await gpt(failed('server_error'), good, failed('context_length_exceeded'));
    await ask();
    assert.equal(retries.length, 1);
    await assert.rejects(ask(), ContextOverflowError);
  });
});
