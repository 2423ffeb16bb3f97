import assert from 'node:assert/strict';
import { UserError } from '../../../src/events/errors';
import { connect } from '../../../src/model/anthropic';
import { HttpModel } from '../../../src/model/http-model';
import { ContextOverflowError } from '../../../src/model/model';
import { openModel } from '../../../src/model/open';
import { tariffOf } from '../../../src/model/prices';
import { streamEvents } from '../../support/scripted-anthropic';
import { KEY, asker, fail, modelOn, serve, settingsWith, stream, user, withVariables } from './servers';

const claude = (...handlers) => modelOn({}, KEY, ...handlers);
const reading = { text: 'Looking.', tools: [{ name: 'read_file', input: { path: 'a.js' } }] };
const good = stream(streamEvents(reading));
const half = streamEvents(reading).slice(0, -3);

function withThinking(events, signature = 'signed') {
  const thinking = [
    { type: 'content_block_start', index: 9, content_block: { type: 'thinking', thinking: '', signature: '' } },
    { type: 'content_block_delta', index: 9, delta: { type: 'thinking_delta', thinking: 'The fee ' } },
    { type: 'content_block_delta', index: 9, delta: { type: 'thinking_delta', thinking: 'is missing.' } },
    { type: 'content_block_delta', index: 9, delta: { type: 'signature_delta', signature } },
  ];
  return events.toSpliced(1, 0, ...thinking);
}

const answered = ({ blocks }) => [
  user('Fix it.'),
  { role: 'assistant', blocks },
  {
    role: 'user',
    blocks: [
      { type: 'text', text: 'Hurry.' },
      { type: 'tool-result', callId: 'call_1_0', text: '' },
    ],
  },
];

describe('the Anthropic provider', () => {
  it('streams thinking and text, and sends the thinking back unchanged', async () => {
    const { ask, deltas, requests } = await claude(stream(withThinking(streamEvents(reading))));
    const reply = await ask();
    assert.deepEqual(deltas, [
      ['thinking', 'The fee '],
      ['thinking', 'is missing.'],
      ['text', 'Looking.'],
    ]);
    assert.deepEqual(requests[0].body.thinking, { type: 'adaptive', display: 'summarized' });
    await ask(answered(reply));
    const [, assistant, results] = requests[1].body.messages;
    assert.deepEqual(assistant.content, [
      { type: 'thinking', thinking: 'The fee is missing.', signature: 'signed' },
      { type: 'text', text: 'Looking.' },
      { type: 'tool_use', id: 'call_1_0', name: 'read_file', input: { path: 'a.js' } },
    ]);
    assert.deepEqual(
      results.content.map(({ type }) => type),
      ['tool_result', 'text'],
    );
  });

  it('asks no adaptive thinking of a model that has none', async () => {
    const { ask, requests } = await modelOn({ model: 'claude-haiku-4-5-20251001' }, KEY, good);
    await ask();
    assert.equal(requests[0].body.thinking, undefined);
  });

  it('marks the system prompt and the last two requests for the cache', async () => {
    const { ask, requests } = await claude(good);
    const said = { role: 'assistant', blocks: [{ type: 'text', text: 'Yes.' }] };
    await ask([user('1'), said, user('2'), said, user('3')]);
    const { system, messages } = requests[0].body;
    assert.ok(system[0].cache_control);
    assert.deepEqual(
      messages.map(({ content }) => !!content[0].cache_control),
      [false, false, true, false, true],
    );
  });

  it('sends no empty message and no half of a surrogate pair', async () => {
    const { ask, requests } = await claude(good);
    await ask([user('cut 😀'.slice(0, -1)), { role: 'assistant', blocks: [] }, user(' ')]);
    assert.deepEqual(
      requests[0].body.messages.map(({ content }) => content[0].text),
      ['cut \ufffd', '(nothing)', '(nothing)'],
    );
  });

  it('prices cached tokens apart', async () => {
    const usage = {
      input_tokens: 1e6,
      output_tokens: 1e5,
      cache_read_input_tokens: 2e6,
      cache_creation_input_tokens: 4e5,
    };
    const reply = await (await claude(stream(streamEvents({ text: 'Hi', usage })))).ask();
    assert.deepEqual(reply.usage, {
      inputTokens: 1e6,
      outputTokens: 1e5,
      cacheReadTokens: 2e6,
      cacheWriteTokens: 4e5,
      costUsd: 4.4,
    });
    assert.equal(reply.costEstimated, false);
  });

  it('takes neither key nor endpoint from the environment', async () => {
    const other = await serve(good);
    const variables = {
      ANTHROPIC_BASE_URL: other.endpoint,
      ANTHROPIC_API_KEY: 'ambient',
      ANTHROPIC_AUTH_TOKEN: 'ambient',
      ANTHROPIC_CUSTOM_HEADERS: 'X-Api-Key: ambient',
    };
    await withVariables(variables, async () => {
      for (const key of [KEY, undefined]) {
        const { ask, requests } = await modelOn({ model: 'local' }, key, good);
        await ask();
        assert.equal(requests[0].headers['x-api-key'], key);
        assert.doesNotMatch(JSON.stringify(requests), /ambient/);
      }
    });
    assert.equal(other.requests.length, 0);
  });

  it('drops every tool call of a reply that was cut off, and thinking that is not signed', async () => {
    const events = withThinking(streamEvents({ ...reading, stopReason: 'max_tokens' }), '');
    const reply = await (await claude(stream(events))).ask();
    assert.equal(reply.cutOff, true);
    assert.deepEqual(reply.blocks, [{ type: 'text', text: 'Looking.' }]);
  });

  it('does not repair broken tool input', async () => {
    const events = streamEvents({ tools: reading.tools });
    events[2].delta.partial_json = '{"edits": [{"path": "a.js"}, {"pa';
    const { ask, requests } = await claude(stream(events));
    const reply = await ask();
    assert.equal(reply.blocks[0].input, '{"edits": [{"path": "a.js"}, {"pa');
    await ask(answered(reply));
    assert.deepEqual(requests[1].body.messages[1].content[0].input, {});
  });

  describe('retries', () => {
    const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    const faults = {
      'an overload': [fail(529, overloaded.error), /is overloaded/],
      'a rate limit': [fail(429, { type: 'rate_limit_error', message: 'Slow down' }), /limiting requests/],
      'a gateway that fails': [
        (response) => response.writeHead(502, { 'retry-after': '0' }).end('<html>'),
        /status 502/,
      ],
      'a dropped socket': [stream(half, 'destroy'), /connection .* broke/],
      'a stream that ends early': [stream(half), /broke off/],
      'an error inside the stream': [stream([...half, overloaded]), /is overloaded/],
    };
    for (const [name, [fault, reason]] of Object.entries(faults))
      it(name, async () => {
        const { ask, retries } = await claude(fault, good);
        assert.deepEqual(
          (await ask()).blocks.map(({ type }) => type),
          ['text', 'tool-call'],
        );
        assert.equal(retries.length, 1);
        assert.match(retries[0].reason, reason);
      });

    it('a stream that stalls, but not for ever', async () => {
      const { endpoint } = await serve(stream(half, 'hang'));
      const connection = { model: 'm', endpoint, apiKey: KEY, keyVariable: 'KEY', idleMs: 100 };
      const { ask } = asker(new HttpModel(connect(connection), connection, tariffOf('m', {}, true)));
      await assert.rejects(ask(), /No reply after 4 tries: .* sent nothing for 0.1 s/);
    });

    it('eight times at most', async () => {
      const { ask, requests, retries } = await claude(fail(500, { type: 'api_error', message: 'Oops' }));
      await assert.rejects(ask(), /No reply after 8 tries: .* failed with status 500 \(Oops\)/);
      assert.equal(requests.length, 8);
      assert.deepEqual(
        retries.map(({ retry }) => retry),
        [1, 2, 3, 4, 5, 6, 7],
      );
    });

    it('after the wait that the server asks for, which a stop ends', async () => {
      const { ask, requests } = await claude(fail(429, {}, { 'retry-after': '119' }));
      const stop = new AbortController();
      const onRetry = ({ waitMs }) => setImmediate(() => stop.abort(new Error(`stopped in ${waitMs}`)));
      await assert.rejects(ask(undefined, { signal: stop.signal, onRetry }), /stopped in 119000/);
      assert.equal(requests.length, 1);
    });

    it('not when that wait is too long', async () => {
      const { ask } = await claude(fail(429, {}, { 'retry-after': '3600' }));
      await assert.rejects(ask(), /asks for a wait of 60 min/);
    });

    it('not after a stop in the middle of a stream', async () => {
      const { ask, retries } = await claude(stream(half, 'hang'));
      const stop = new AbortController();
      await assert.rejects(ask(undefined, { signal: stop.signal, onDelta: () => stop.abort() }), {
        name: 'AbortError',
      });
      assert.deepEqual(retries, []);
    });

    it('only briefly when nothing listens', async () => {
      const { endpoint, server } = await serve();
      server.close();
      const { ask } = asker(await openModel(await settingsWith({ endpoint }), KEY));
      await assert.rejects(ask(), /after 3 tries: .* cannot be reached \(ECONNREFUSED\). Check the endpoint/);
    });
  });

  describe('names, without a retry,', () => {
    const invalid = (message) => fail(400, { type: 'invalid_request_error', message });
    const faults = {
      'a bad key': [
        fail(401, { type: 'authentication_error', message: KEY }),
        /did not accept the API key.*FIX_UNTIL_GREEN_127_0_0_1_\d+_KEY/,
      ],
      'no credit': [invalid('Your credit balance is too low to access the API.'), /no credit left/],
      'a billing problem': [fail(402, { type: 'billing_error', message: 'Pay' }), /no credit left/],
      'a model that the key may not use': [
        fail(403, { type: 'permission_error', message: `No ${KEY}` }),
        /does not let this key/,
      ],
      'an unknown model': [
        fail(404, { type: 'not_found_error', message: 'model' }),
        /"claude-sonnet-5-6" was not found/,
      ],
      'any other rejection': [invalid('tools: not supported'), /rejected the request \(tools: not supported\)/],
      'a refusal': [stream(streamEvents({ ...reading, stopReason: 'refusal' })), /refused this request/],
      'a prompt that is too long': [invalid('prompt is too long: 1200000 tokens > 1000000 maximum'), /too long/, true],
      'a request that is too large': [fail(413, { type: 'request_too_large', message: 'Big' }), /too long/, true],
      'a full context': [
        stream(streamEvents({ stopReason: 'model_context_window_exceeded' })),
        /filled the context/,
        true,
      ],
    };
    for (const [name, [fault, message, overflow = false]] of Object.entries(faults))
      it(name, async () => {
        const { ask, requests } = await claude(fault);
        const error = await ask().catch((error) => error);
        assert.ok(error instanceof UserError);
        assert.match(error.message, message);
        assert.ok(!error.message.includes(KEY));
        assert.equal(error instanceof ContextOverflowError, overflow);
        assert.equal(requests.length, 1);
      });
  });
});
