import assert from 'node:assert/strict';
import { ContextOverflowError } from '../../../src/model/model';
import { callsWrittenIn } from '../../../src/model/text-calls';
import { chatCalls, chatText, fail, modelOn, user } from './servers';

const local = (...handlers) => modelOn({ provider: 'openai', model: 'small' }, undefined, ...handlers);
const NEVER = new AbortController().signal;
const long = (characters) => [user('const price = 12;\n'.repeat(characters / 18))];

describe('a tool call that is written as text', () => {
  const properties = { path: { type: 'string' }, start_line: { type: 'integer' } };
  const tools = [{ name: 'read_file', inputSchema: { properties } }];
  const input = { path: '7', start_line: 3 };
  const json = JSON.stringify({ name: 'read_file', arguments: input });
  const fenced = `\`\`\`json\n${json}\n\`\`\``;
  const xml =
    '<function=read_file>\n<parameter=path>\n7\n</parameter>\n<parameter=start_line>\n3\n</parameter>\n</function>';
  const inputsIn = (text) =>
    callsWrittenIn(text, tools)
      ?.slice(1)
      .map((call) => call.input);

  for (const [form, text] of Object.entries({
    alone: json,
    'after a sentence': `I will look.\n${JSON.stringify(JSON.parse(json), null, 2)}`,
    'in a fence, beside other code': `See:\n\`\`\`js\na();\n\`\`\`\n${fenced}\nThat is all.`,
    'in tags, after thinking of another': `<think>${json}</think><tool_call>\n${json}\n</tool_call>`,
    "in Qwen's tags": `<tool_call>\n${xml}\n</tool_call>`,
    "in Qwen's tags, without the first": `${xml}\n</tool_call>`,
    "in Llama's words": `<|python_tag|>${json.replace('arguments', 'parameters')}`,
    "in Mistral's list": `[TOOL_CALLS][${json}]`,
    "in OpenAI's envelope": JSON.stringify({ function: { name: 'read_file', arguments: JSON.stringify(input) } }),
  }))
    it(`is used ${form}`, () => assert.deepEqual(inputsIn(text), [input]));

  for (const [why, text] of Object.entries({
    'cut short': json.slice(0, -1),
    'followed by one that is cut short': `<tool_call>${json}</tool_call><tool_call>{"na`,
    'one of two alternatives': `${fenced}\nor\n${fenced}`,
    'of an unknown tool': json.replace('read_file', 'shell'),
    'without arguments': '{"name": "read_file"}',
    'quoted inside a sentence': `The README says ${json} somewhere.`,
  }))
    it(`is not used when it is ${why}`, () => assert.equal(inputsIn(text), undefined));

  it('becomes a real call of the reply, and a broken one is named', async () => {
    const { ask, warnings } = await local(chatText(`Looking.\n${fenced}`), chatText(json.slice(0, -1)));
    assert.deepEqual(
      (await ask()).blocks.map((block) => block.text ?? block.name),
      ['Looking.', 'read_file'],
    );
    assert.equal((await ask()).blocks.length, 1);
    assert.match(warnings.join(), /^small wrote a tool call as text/);
  });
});

describe('a server that has no place for tools', () => {
  const written = '<tool_call>{"name":"read_file","arguments":{"path":"a.js"}}</tool_call>';
  const history = [
    user('Fix it'),
    { role: 'assistant', blocks: [{ type: 'tool-call', id: 'a', name: 'read_file', input: { path: 'a.js' } }] },
    { role: 'user', blocks: [{ type: 'tool-result', callId: 'a', text: 'let a;' }] },
  ];
  function assertAllText({ body }) {
    assert.equal(body.tools, undefined);
    assert.match(body.messages[0].content, /Your tools:\n\{"name":"read_file"/);
    const [, , call, result] = body.messages;
    assert.deepEqual([call, result.role], [{ role: 'assistant', content: written }, 'user']);
    assert.match(result.content, /^<tool_response>\nlet a;\n<\/tool_response>\n\nTo call a tool[^]*<tool_call>/);
  }

  it('gets them as text when llama.cpp says that it would drop them', async () => {
    const { model, about, ask, requests } = await local(chatText(written));
    about['/props'] = () => ({ chat_template_caps: { supports_tools: false } });
    await model.window(NEVER);
    assert.deepEqual((await ask(history)).blocks[0].input, { path: 'a.js' });
    assertAllText(requests[0]);
  });

  for (const message of [
    'library/small:latest does not support tools',
    '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
  ])
    it(`gets them as text from then on, after: ${message}`, async () => {
      const { ask, requests } = await local(fail(400, { message }), chatText(written), chatText('Done'));
      assert.equal((await ask(history)).blocks[0].name, 'read_file');
      await ask(history);
      assert.equal(requests.length, 3);
      requests.slice(1).forEach(assertAllText);
    });
});

describe("a local server's window", () => {
  for (const [server, path, answer] of [
    ['llama.cpp', '/props', { default_generation_settings: { n_ctx: 4096 } }],
    [
      'Ollama',
      '/api/ps',
      {
        models: [
          { name: 'big', context_length: 9 },
          { name: 'small:latest', context_length: 4096 },
        ],
      },
    ],
    ['LM Studio', '/api/v0/models', { data: [{ id: 'small', max_context_length: 9, loaded_context_length: 4096 }] }],
    ['vLLM', '/v1/models', { data: [{ id: 'small', max_model_len: 4096 }] }],
  ]) {
    it(`is asked of ${server}, and nothing longer is sent`, async () => {
      const { model, about, ask, requests } = await local(chatText('Hello'));
      about[path] = () => answer;
      assert.equal((await model.window(NEVER)).tokens, 4096);
      await ask(long(9000));
      await assert.rejects(
        ask(long(18_000)),
        (error) => error instanceof ContextOverflowError && error.message.includes(server),
      );
      assert.equal(requests.length, 1);
    });
  }

  it('is asked of Ollama again once the model is loaded', async () => {
    const { model, about } = await local();
    const models = [];
    about['/api/ps'] = () => ({ models });
    about['/api/generate'] = () => models.push({ name: 'small', context_length: 8192 });
    assert.equal((await model.window(NEVER)).tokens, 8192);
  });

  it('is unknown where the answers are of another kind', async () => {
    const { model, about } = await local();
    Object.assign(about, {
      '/props': () => null,
      '/api/ps': () => ({ models: 'many' }),
      '/v1/models': () => ({ data: [7] }),
    });
    assert.equal(await model.window(NEVER), undefined);
  });

  it('shows in the count of a prompt that was cut', async () => {
    const usage = { prompt_tokens: 4096, completion_tokens: 5 };
    const { model, ask, warnings } = await local(
      chatCalls([{ name: 'read_file', input: {} }], { usage }),
      chatText('What?', usage),
    );
    assert.equal((await ask(long(60_000))).blocks.length, 1);
    assert.match(warnings[0], /read only 4096 of about 15\d\d\d tokens.*OLLAMA_CONTEXT_LENGTH/);
    await ask([user(`${' '.repeat(50_000)}${long(12_000)[0].blocks[0].text}`)]);
    await assert.rejects(ask(long(60_000)), ContextOverflowError);
    assert.equal((await model.window(NEVER)).tokens, 4096);
  });

  it('is named as the cause when Ollama finds no user query', async () => {
    const { ask, requests } = await local(fail(500, { message: 'no user query found in messages' }));
    await assert.rejects(ask(), (error) => error instanceof ContextOverflowError && /num_ctx/.test(error.message));
    assert.equal(requests.length, 1);
  });
});
