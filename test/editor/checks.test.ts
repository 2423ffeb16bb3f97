import assert from 'node:assert/strict';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { openWorkbench } from './workbench';

const CONFIG = '.fix-until-green.json';
const scripts = { test: 'node --test', style: 'eslint .', 'check:rates': 'node rates.js' };
const steps = ['npm test', 'npm run style', 'npm run check:rates'].map((run) => ({ run }));
const files = {
  'package.json': JSON.stringify({ scripts }),
  'engine/test_rates.ml': '',
  '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs: { check: { steps } } }),
};

describe('the checks before the first run', function () {
  requiresEditor(this);
  let bench;
  before(async () => (bench = await openWorkbench(makeFolder(files))));
  after(() => bench?.close());

  it('are shown with their sources, offers and gaps, and each is added or left out with one click', async () => {
    await bench.showView('Fix Until Green');
    const panel = await bench.panel();
    const running = panel.getByLabel('Commands that will run');
    const shows = (...commands) =>
      waitFor(commands.join(), async () => (await running.locator('samp').allInnerTexts()).join() === commands.join());
    await shows('npm test', 'npm run style');
    assert.match(await running.innerText(), /from package\.json[^]*from \.github\/workflows\/ci\.yml/);
    await panel.getByRole('button', { name: '2 not checked' }).click();
    assert.match(await panel.getByLabel('Not checked').innerText(), /check:rates[^]*the tests in engine/);
    await panel.getByRole('button', { name: '1 offered' }).click();
    assert.ok(!bench.exists(CONFIG));
    await panel.getByRole('button', { name: 'Add check:rates' }).click();
    await shows('npm test', 'npm run style', 'npm run check:rates');
    await panel.getByRole('button', { name: 'Leave out style' }).click();
    await shows('npm test', 'npm run check:rates');
    assert.doesNotMatch(bench.read(CONFIG), /style/);
    assert.match(bench.read(CONFIG), /\/\/ A run is green/, "the config's comments are gone");
    await panel.getByRole('button', { name: 'Add style' }).click();
    await shows('npm test', 'npm run check:rates', 'npm run style');
  });
});
