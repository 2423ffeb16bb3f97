import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import path from 'node:path';
import { assertOutcome, openProject } from '../../support/cli';
import { commitAll, makeFolder } from '../../support/folders';
import { propose, replace } from '../../support/scripted-anthropic';
import { executions, prepare } from './support';

const TEST = `import { expect, test } from 'vitest';
import { total } from './total.js';

test('adds up', () => {
  expect(total([310, 45])).toBe(355);
});
`;

const member = (name, body) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name, type: 'module', scripts: { test: 'vitest run' } }),
  [`packages/${name}/src/total.js`]: `// The total in ${name}.\nexport function total(prices) {\n  ${body}\n}\n`,
  [`packages/${name}/src/total.test.js`]: TEST,
});

const files = {
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({
    name: 'shop',
    private: true,
    scripts: { test: 'pnpm -r test', lint: 'eslint .' },
    devDependencies: { eslint: '9.39.1', vite: '6.4.1', vitest: '3.2.4' },
  }),
  'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n",
  'eslint.config.mjs': "export default [{ rules: { 'no-unused-vars': 'error' } }];\n",
  ...member('api', 'return prices.reduce((sum, price) => sum - price, 0);'),
  ...member('web', 'const spare = 0;\n  return prices.reduce((sum, price) => sum * price, 0);'),
};

describe('a pnpm workspace with Vitest and ESLint', function () {
  this.timeout(400_000);

  it('reads every failing package and the linter, and reaches green in one request', async () => {
    const tools = makeFolder({ 'package.json': '{}' });
    execSync('npm install --no-audit --no-fund --prefer-offline pnpm@9.15.9', { cwd: tools, stdio: 'pipe' });
    const env = { PATH: [path.join(tools, 'node_modules/.bin'), process.env.PATH].join(path.delimiter) };
    const repair = propose(
      'Add the prices',
      replace('packages/api/src/total.js', 'sum - price', 'sum + price'),
      replace('packages/web/src/total.js', 'sum * price', 'sum + price'),
      replace('packages/web/src/total.js', '  const spare = 0;\n', ''),
    );
    const project = await openProject(files, [repair], { git: false, env });
    prepare(project, 'pnpm install --prefer-offline --no-frozen-lockfile');
    commitAll(project.root);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.equal(project.requests.length, 1);
    for (const part of ['The total in api', 'The total in web', 'expected -355 to be 355', 'no-unused-vars']) {
      assert.ok(project.requests[0].text.includes(part), part);
    }
    const first = (await executions(project, result, () => true)).filter(({ purpose }) => purpose === 'first');
    assert.deepEqual(first.flatMap(({ failures }) => failures.map(({ file, line }) => `${file}:${line}`)).sort(), [
      'packages/api/src/total.test.js:5',
      'packages/web/src/total.js:3',
      'packages/web/src/total.test.js:5',
    ]);
    assert.equal(
      result.checks.reduce((sum, { tests }) => sum + (tests?.passed ?? 0), 0),
      2,
    );
  });
});
