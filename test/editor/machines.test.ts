import assert from 'node:assert/strict';
import { waitFor } from '../support/cli';
import { PATIENCE_MS, requiresEditor } from '../support/editor';
import { makeFolder, writeFiles } from '../support/folders';
import { STAND_IN_NEEDS, standInGibil } from '../support/gibil';
import { requires } from '../support/requires';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop } from '../support/shop';
import { openWorkbench } from './workbench';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);

describe('the sandbox and paid VMs in the editor', function () {
  requiresEditor(this);
  requires(STAND_IN_NEEDS);
  let bench, page, gibil, home;
  before(async () => {
    gibil = standInGibil();
    home = makeFolder();
    ({ page } = bench = await openWorkbench(makeFolder(shop), { env: { ...gibil.env, FIX_UNTIL_GREEN_HOME: home } }));
  });
  afterEach(function () {
    return bench.reset(shop, this.currentTest);
  });
  after(() => bench?.close());

  const calls = (verb: string) => gibil.calls().filter((call) => call.verb === verb).length;
  const inStatusBar = (text: string) => page.locator('.statusbar-item[id$=machines]', { hasText: text });
  async function startCreating() {
    const [release, earlier] = [gibil.hold('create'), calls('create')];
    await bench.start(repair);
    await waitFor('the creation', () => calls('create') > earlier);
    return release;
  }

  it('shows nothing of the sandbox in the Explorer while a check runs there', async () => {
    const rows = page.locator('.explorer-folders-view .monaco-list-row');
    await bench.run('Choose Where Checks Run…');
    await bench.pick('Sandbox');
    await (
      await bench.panel()
    )
      .locator('.terms')
      .getByText(/sandbox/i)
      .waitFor();
    bench.write(configFile({ checks: [{ ...UNIT, command: 'touch begun; sleep 900' }] }));
    await bench.start();
    // Start shows our own view, which would cover an Explorer that was opened sooner.
    await waitFor('the check to begin', () => bench.exists('begun'), PATIENCE_MS);
    await bench.showView('Explorer');
    await rows.getByText('begun').waitFor();
    const names = (await rows.allInnerTexts()).map((text) => text.trim());
    assert.deepEqual(
      names.filter((name) => name.startsWith('.')),
      ['.fix-until-green.json'],
    );
    bench.remove('begun');
    await bench.run('Stop');
    await bench.status('Stopped');
    await bench.showView('Fix Until Green');
    await (await bench.panel()).getByRole('button', { name: 'Back', exact: true }).click();
  });

  it('ends as stopped when the VM is declined', async () => {
    const panel = await bench.panel();
    await bench.run('Choose Where Checks Run…');
    await bench.pick('gibil VM');
    await panel.locator('.terms').getByText('gibil VM').waitFor();
    await bench.start(repair);
    await bench.answerDialog('Cancel');
    await bench.status('Stopped');
    await panel.getByText('No VM was created').waitFor();
    assert.equal(calls('create'), 0);
  });

  it('reaches green on a VM, after consent, and asks before Destroy takes the run with it', async () => {
    const panel = await bench.panel();
    await bench.start(repair);
    await bench.answerDialog('Create VM');
    await bench.current('Add the base fee');
    await inStatusBar('1 VM running').waitFor();
    await panel.getByRole('button', { name: 'Extend' }).click();
    await waitFor('more time', () => calls('extend'));
    await panel.getByRole('button', { name: 'Destroy' }).click();
    await bench.dialog('A run is using').waitFor();
    await bench.answerDialog('Cancel');
    await bench.run('Accept Patch');
    await bench.status('Green');
    await inStatusBar('VM').waitFor({ state: 'hidden' });
    assert.deepEqual([bench.read(FILE), gibil.machines()], [REPAIRED, []]);
  });

  it('says what Stop waits for during a slow create', async () => {
    const release = await startCreating();
    await bench.run('Stop');
    await bench.status('Stopping');
    await (await bench.panel()).getByText('Waiting for gibil to finish creating').waitFor();
    release();
    await bench.status('Stopped');
    assert.deepEqual(gibil.machines(), []);
  });

  it('destroys a spare VM without dropping the winning patch, and keeps only one of three', async () => {
    const panel = await bench.panel();
    writeFiles(home, { 'config.json': JSON.stringify({ gibil: { keep: true } }) });
    bench.script(repair, repair, repair);
    await bench.run('Run with Options…');
    await bench.pick('Try three attempts');
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await bench.current('Add the base fee');
    await inStatusBar('3 VMs running').waitFor();
    await panel.getByRole('button', { name: 'Destroy' }).last().click();
    await inStatusBar('2 VMs running').waitFor();
    await bench.decide('Add the base fee', 'Accept Change');
    await bench.status('Green');
    await inStatusBar('1 VM kept').waitFor();
    await panel.getByText('2 VMs destroyed').waitFor();
    const [kept] = gibil.machines();
    assert.deepEqual(await panel.locator('.machine samp').allInnerTexts(), [kept]);
    assert.deepEqual((await panel.locator('main').innerText()).match(/The VM \S+ is kept/g), [
      `The VM ${kept} is kept`,
    ]);
  });

  it('still shows a kept VM after a destroy that failed', async () => {
    const [name] = gibil.machines();
    gibil.sabotage('fail', 'destroy');
    await inStatusBar('1 VM kept').click();
    await bench.pick(name);
    await bench.notification('could not be destroyed').waitFor();
    await inStatusBar('1 VM left running').click();
    await bench.pick(name);
    await (await bench.panel()).getByText('3 VMs destroyed').waitFor();
    assert.deepEqual(gibil.machines(), []);
  });

  it('shows a VM whose window went away during its creation, even in a folder where it was never used', async () => {
    const release = await startCreating();
    await page.goto(new URL(`/?folder=${makeFolder()}`, page.url()).href);
    await inStatusBar('1 VM left running').click();
    await bench.pick('fug-');
    await bench.notification('Destroying fug-').waitFor();
    release();
    await inStatusBar('VM').waitFor({ state: 'hidden' });
    assert.deepEqual(gibil.machines(), []);
  });
});
