import assert from 'node:assert/strict';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { UNIT, configFile, shop } from '../support/shop';
import { openWorkbench } from './workbench';

describe('where no run can start', function () {
  requiresEditor(this);
  let bench;
  before(async () => {
    const root = makeFolder({ ...shop, ...configFile({ checks: [{ ...UNIT, command: 'echo > ran' }] }) });
    bench = await openWorkbench(root, {
      askForTrust: true,
      settings: { 'security.workspace.trust.startupPrompt': 'never' },
    });
  });
  after(() => bench?.close());

  it('runs nothing in Restricted Mode, and leads to the trust page', async () => {
    await bench.start();
    await bench.notification('until you trust the workspace').waitFor();
    await (await bench.panel()).getByRole('button', { name: /Trust/ }).click();
    await bench.tab('Workspace Trust').or(bench.page.locator('.workspace-trust-editor')).first().waitFor();
    assert.equal(bench.exists('ran'), false);
  });

  it('offers to open a folder in an empty window', async () => {
    await bench.page.goto(new URL('/?ew=true', bench.page.url()).href);
    await (await bench.panel()).getByRole('button', { name: 'Open Folder' }).waitFor();
  });
});
