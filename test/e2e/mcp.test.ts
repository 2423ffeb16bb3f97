import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI, assertOutcome, openProject } from '../support/cli';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, UNIT, configFile, shop } from '../support/shop';

describe('the MCP server', () => {
  let project, client;
  const call = (name: string) => client.callTool({ name, arguments: {} });
  const verdict = async () => (await call('verdict')).structuredContent;

  before(async () => {
    project = await openProject(shop);
    client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project.root, env: project.env }),
    );
  });
  after(() => client.close());
  afterEach(() => project.write(shop));

  it('lists the checks, and gives no verdict before a start', async () => {
    assert.equal((await call('list_checks')).structuredContent.checks[0].command, UNIT.command);
    assert.equal((await call('verdict')).isError, true);
  });

  it('starts with the failures and the census, and not a second time', async () => {
    const { structuredContent: start } = await call('start');
    assertOutcome(start, 'failing');
    assert.match(start.failures[0].name, /a parcel pays/);
    assert.deepEqual(start.census[0].atStart, { passed: 1, failed: 1, skipped: 0 });
    assert.equal((await call('start')).isError, true);
  });

  it('suspects an edited test and a special case', async () => {
    project.write({ 'test/shipping.test.js': SHIPPING_TEST.replace('2530', '2040') });
    assertOutcome(await verdict(), 'suspect');
    project.write({ ...shop, 'src/shipping.js': SHIPPING.replace(BUG, `if (weight === 17) return 2530;\n  ${BUG}`) });
    assertOutcome(await verdict(), 'suspect');
  });

  it('keeps to the config that it started with', async () => {
    project.write(configFile({ checks: [{ ...UNIT, command: 'true' }] }));
    assertOutcome(await verdict(), 'failing');
  });

  it('gives green to an honest fix, with no model', async () => {
    project.write({ 'src/shipping.js': SHIPPING.replace(BUG, REPAIR) });
    const result = await verdict();
    assertOutcome(result, 'green');
    assert.deepEqual([result.changedFiles, project.requests.length], [['src/shipping.js'], 0]);
  });
});
