import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertOutcome, openProject } from '../support/cli';
import { UNIT, repair, shop } from '../support/shop';

const scripts = { test: UNIT.command, 'check:rates': 'node rates.js', release: 'touch released' };
const steps = ['npm ci', 'npm test', 'npm run check:rates', 'npm run release'].map((run) => ({ run }));
const files = {
  ...Object.fromEntries(Object.entries(shop).filter(([name]) => name !== '.fix-until-green.json')),
  'package.json': JSON.stringify({ scripts }),
  'rates.js': "require('node:fs').writeFileSync('rated', '');\n",
  'engine/test_rates.ml': '',
  '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs: { check: { steps } } }),
};
const NOT_CHECKED = ['`npm run check:rates`', 'the tests in engine'];
const ranMore = ({ root }) => ['rated', 'released'].some((name) => fs.existsSync(path.join(root, name)));

describe('a project whose CI checks more than a run does', () => {
  it('has its checks, offers and gaps listed without anything being run', async () => {
    const project = await openProject(files);
    const { json } = await project.cli('checks', '--json');
    const listed = (checks) => checks.map(({ command, origin }) => [command, origin]);
    assert.deepEqual(listed(json.checks), [['npm test', 'package.json']]);
    assert.deepEqual(listed(json.offered), [['npm run check:rates', '.github/workflows/ci.yml']]);
    assert.deepEqual(
      json.notChecked.map(({ what }) => what),
      NOT_CHECKED,
    );
    assert.match(
      (await project.cli('checks')).stdout,
      /npm test +from package\.json\nOffered[^]*Not checked\n.*check:rates/,
    );
    assert.ok(!ranMore(project));
  });

  it('has the gaps named on its green ending', async () => {
    const project = await openProject(files, [repair]);
    const { json, stderr } = await project.cli('run', '--json', '--approve', 'auto');
    assertOutcome(json, 'green');
    assert.deepEqual(
      json.notChecked.map(({ what }) => what),
      NOT_CHECKED,
    );
    assert.equal(stderr.match(/the tests in engine/g).length, 1);
    assert.ok(!ranMore(project));
  });
});
