import assert from 'node:assert/strict';
import { TEST_KEY, assertOutcome, openProject } from '../support/cli';
import { commitAll, writeFiles } from '../support/folders';
import { NO_OBJECTION, streamEvents } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop } from '../support/shop';
import { chatCalls, chatText, fail, serve, stream } from '../unit/model/servers';

/** A scripted step that answers with a raw handler. */
const raw = (handler) => (_request, response) => void handler(response);
const chatCall = (input: string) =>
  chatCalls([{ name: 'propose_patch', input }], { usage: { prompt_tokens: 700, completion_tokens: 30 } });

const noObjection = chatCalls(NO_OBJECTION.tools, { usage: { prompt_tokens: 700, completion_tokens: 30 } });

describe('model providers, through the command line', () => {
  it('fixes a project with a local OpenAI-compatible model, after a malformed call, with no key and at no cost', async () => {
    const json = JSON.stringify(repair.tools[0].input);
    const { endpoint, requests } = await serve(chatCall(json.slice(0, -2)), chatCall(json), noObjection);
    const project = await openProject(shop);
    writeFiles(project.home, { 'config.json': JSON.stringify({ provider: 'openai', endpoint, model: 'small' }) });
    const result = await project.run();
    assertOutcome(result, 'green');
    assert.equal(project.read('src/shipping.js'), SHIPPING.replace(BUG, REPAIR));
    assert.deepEqual([result.usage.inputTokens, result.usage.costUsd], [2100, 0]);
    assert.ok(requests[1].body.messages.some(({ role }) => role === 'tool'));
    assert.ok(!JSON.stringify(requests).includes(TEST_KEY), "Anthropic's key went to another provider");
    assert.equal(project.requests.length, 0);
  });

  it("fits the briefing and what is read to a local server's window, or says that it is too small", async () => {
    const rules = Array.from({ length: 900 }, (_, line) => `- Keep the wording of receipt line ${line}.\n`).join('');
    const read = chatCalls([{ name: 'read_file', input: { path: 'AGENTS.md' } }]);
    const patch = chatText(JSON.stringify({ name: 'propose_patch', arguments: repair.tools[0].input }));
    const { endpoint, requests, about } = await serve(read, patch);
    const project = await openProject({ ...shop, 'AGENTS.md': rules, 'docs/receipts.md': rules });
    const settings = { provider: 'openai', endpoint, model: 'small', review: false };
    writeFiles(project.home, { 'config.json': JSON.stringify(settings) });
    const runWithin = (n_ctx) => {
      about['/props'] = () => ({ default_generation_settings: { n_ctx } });
      return project.cli('run', '--json', '--approve', 'auto', '--pin', 'docs/receipts.md');
    };
    assert.match((await runWithin(1500)).json.reason, /context of 1500 tokens, too few.*--ctx-size/);
    const { json, stderr } = await runWithin(8192);
    assertOutcome(json, 'green');
    assert.match(stderr, /context of 8192 tokens, so it is shown less/);
    assert.equal(requests.length, 2);
    assert.ok(JSON.stringify(requests[0].body).includes(BUG));
    assert.ok(JSON.stringify(requests[1].body).length < 8192 * 3.5);
  });

  it("fits the user's change and the second reading to the window too, and says that the diff was cut", async () => {
    const table = (name: string) =>
      Array.from({ length: 1500 }, (_, row) => `exports.${name}${row} = ${row};\n`).join('');
    const edits = [...repair.tools[0].input.edits, { path: 'src/zones.js', old_text: '', new_text: table('zone') }];
    const { endpoint, requests, about } = await serve(chatCall(JSON.stringify({ summary: 'Fix', edits })), noObjection);
    about['/props'] = () => ({ default_generation_settings: { n_ctx: 4096 } });
    const project = await openProject(shop);
    commitAll(project.root);
    writeFiles(project.root, { 'src/shipping.js': SHIPPING + table('shippingCost').slice(0, 9000).replace(/.*$/, '') });
    writeFiles(project.home, { 'config.json': JSON.stringify({ provider: 'openai', endpoint, model: 'small' }) });
    const result = await project.run();
    assertOutcome(result, 'green');
    assert.equal(requests.length, 2);
    for (const { body } of requests) {
      assert.ok(JSON.stringify(body).length < 4096 * 3.5, `${JSON.stringify(body).length} bytes`);
      assert.match(JSON.stringify(body), /uncommitted-change/);
    }
    assert.match(JSON.stringify(result.findings), /too long to show the second reader whole/);
  });

  it('shows its retries, applies no cut-off call, and keeps stdout for the result', async () => {
    const wrong = {
      tools: [
        { name: 'propose_patch', input: { summary: 'Half', edits: [{ path: 'src/shipping.js', delete: true }] } },
      ],
    };
    const steps = [
      raw(fail(529, { type: 'overloaded_error', message: 'Overloaded' })),
      raw(stream(streamEvents(wrong).slice(0, -2), 'destroy')),
      { ...wrong, stopReason: 'max_tokens' },
      repair,
    ];
    const project = await openProject(shop, steps, { env: { ANTHROPIC_LOG: 'debug' } });
    const { json, stderr } = await project.cli('run', '--json', '--approve', 'auto');
    assertOutcome(json, 'green');
    assert.equal(json.checkpoints.length, 1);
    assert.match(stderr, /is overloaded/);
  });

  it("sends an endpoint from a flag its own key, which no check sees, and never OpenAI's", async () => {
    const patch = chatCalls(repair.tools);
    const { endpoint, requests } = await serve(patch, noObjection, patch, noObjection);
    const files = { ...shop, ...configFile({ checks: [{ ...UNIT, command: `env; ${UNIT.command}` }] }) };
    const project = await openProject(files, [], { env: { OPENAI_API_KEY: 'key-for-openai' } });
    const run = () => project.run('--provider', 'openai', '--model', 'small', '--endpoint', endpoint);
    assertOutcome(await run(), 'green');
    project.write(files);
    project.env[`FIX_UNTIL_GREEN_127_0_0_1_${new URL(endpoint).port}_KEY`] = 'key-for-this-server';
    assertOutcome(await run(), 'green');
    assert.deepEqual(
      [requests[0], requests.at(-1)].map(({ headers }) => headers.authorization),
      [undefined, 'Bearer key-for-this-server'],
    );
    assert.doesNotMatch(JSON.stringify(requests.map(({ body }) => body)), /key-for-|FIX_UNTIL_GREEN_127/);
  });

  it('names a missing key', async () => {
    const project = await openProject(shop, [repair], { env: { ANTHROPIC_API_KEY: '' } });
    const result = await project.run();
    assertOutcome(result, 'error');
    assert.match(result.reason, /ANTHROPIC_API_KEY/);
  });

  it('lets no repository choose the endpoint', async () => {
    const { endpoint, requests } = await serve(fail(500, {}));
    const result = await (await openProject({ ...shop, ...configFile({ endpoint }) }, [repair])).run();
    assertOutcome(result, 'error');
    assert.match(result.reason, /"endpoint" is a personal setting/);
    assert.equal(requests.length, 0);
  });
});
