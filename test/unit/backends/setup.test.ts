import assert from 'node:assert/strict';
import { installSteps, lineOf, programsOf } from '../../../src/backends/gibil/setup';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';

const NEEDS_PACKAGES = '{ "devDependencies": { "mocha": "1" } }';

async function setupOf(files, ...folders) {
  const workspace = await openWorkspace(makeFolder(files));
  return lineOf(await installSteps({ checks: folders.map((cwd) => ({ cwd })) }, workspace));
}

describe("a VM's default setup", () => {
  it('is nothing for a project with no dependencies', async () => {
    assert.equal(await setupOf({ 'package.json': '{}' }, '.'), '');
  });

  it('installs without writing a lock file where there is none', async () => {
    assert.equal(await setupOf({ 'package.json': NEEDS_PACKAGES }), 'npm install --no-package-lock');
  });

  it('installs a monorepo once, at its lock file', async () => {
    const files = { 'pnpm-lock.yaml': '', 'a/package.json': NEEDS_PACKAGES, 'b/package.json': NEEDS_PACKAGES };
    assert.equal(await setupOf(files, 'a', 'b'), 'pnpm install --frozen-lockfile');
  });

  it("covers each check's own folder and ecosystem", async () => {
    const line = await setupOf({ 'web app/package-lock.json': '', 'api/uv.lock': '' }, 'web app', 'api/tests');
    assert.equal(line, "(cd './web app' && npm ci) && (cd ./api && uv sync --frozen)");
  });
});

describe('the programs that a line needs', () => {
  for (const [line, programs] of [
    ['A=1 go vet ./... && cargo test', ['go', 'cargo']],
    ['make && ./built-just-now', ['make']],
    ['. env/bin/activate && pytest', []],
    ['PATH=bin mine', []],
    ['pytest | tee log', ['pytest']],
    ['$RUNNER --all', []],
  ]) {
    it(`are ${programs.join(', ') || 'not known'} for ${line}`, () => assert.deepEqual(programsOf(line), programs));
  }
});
