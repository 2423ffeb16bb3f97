import assert from 'node:assert/strict';
import { withOptions, workingCalls } from '../../../src/config/commands/add-options';
import { callsOf } from '../../../src/config/commands/calls';
import { rootAsItIsNow } from '../../../src/ecosystems/folder';
import { LOCAL_SHELL, quote } from '../../../src/shell/shell';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';
import { manifest } from './projects';

async function add(line, scripts = {}, after = undefined) {
  const files = { 'package.json': manifest(scripts), Makefile: 'test:\n\tjest\n' };
  const root = rootAsItIsNow(await openWorkspace(makeFolder(files)));
  const index = workingCalls(await callsOf(line, root)).findIndex(({ program }) => /^(jest|node)$/.test(program));
  return withOptions(line, root, 'sh', { index, args: ['--x'], after });
}

describe('options for one call of a command', () => {
  for (const [line, scripts, expected, after] of [
    ['npx jest "a b"', {}, 'npx jest "a b" --x'],
    ['jest && eslint .', {}, 'jest --x && eslint .'],
    ['npm test', { pretest: 'tsc', test: 'eslint . && jest' }, 'npm test -- --x'],
    ['npm test -- --ci', { test: 'jest' }, 'npm test -- --ci --x'],
    ['npm test', { test: 'npm run unit', unit: 'jest' }, 'npm test -- -- --x'],
    ['pnpm test', { test: 'jest' }, 'pnpm test --x'],
    ['node --test test/', {}, 'node --test --x test/', '--test'],
    [
      'npm test',
      { test: 'node --test test/' },
      `npm exec --offline -c ${quote('node --test --x test/', LOCAL_SHELL)}`,
      '--test',
    ],
    ['npm test', { pretest: 'tsc', test: 'node --test test/' }, undefined, '--test'],
    ['npm test', { test: 'jest && eslint .' }, undefined],
    ['npm test', { test: 'jest | tee log' }, undefined],
    ['npm test', { test: 'jest # all of them' }, undefined],
    ['npm test', { test: '(cd web && jest)' }, undefined],
    ['pnpm test -- a.js', { test: 'jest' }, undefined],
    ['jest -- a.js', {}, undefined],
    ['jest || true', {}, undefined],
    ['make test', {}, undefined],
  ]) {
    it(`${expected ? 'reach it in' : 'are not given to'} ${line} ${scripts.test ?? ''}`, async () => {
      assert.equal(await add(line, scripts, after), expected);
    });
  }
});
