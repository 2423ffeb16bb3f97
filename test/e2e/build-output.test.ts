import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../support/cli';
import { propose, replace } from '../support/scripted-anthropic';

const SOURCE = 'exports.double = (n) => n + 2;\n';
const FILES = {
  '.gitignore': 'dist/\n',
  'package.json': JSON.stringify({ scripts: { build: 'cp src/math.js dist/', test: 'node --test' } }),
  'src/math.js': SOURCE,
  'dist/math.js': SOURCE,
  'test/math.test.js': `const { double } = require('../dist/math.js');
require('node:test')('doubles', () => require('node:assert').equal(double(21), 42));
`,
};

describe('tests that import ignored build output', () => {
  it('go green by a patch to the source, after one to the output is refused', async () => {
    const project = await openProject(FILES, [
      propose('Multiply', replace('dist/math.js', 'n + 2', 'n * 2')),
      propose('Multiply', replace('src/math.js', 'n + 2', 'n * 2')),
    ]);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.match(project.requests[1].latest, /change src\/math.js instead/);
    assert.deepEqual(result.changedFiles, ['src/math.js']);
  });
});
