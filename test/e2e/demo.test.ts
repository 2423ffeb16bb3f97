import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { CLI } from '../support/cli';
import { PROJECT_ROOT, makeFolder, readText } from '../support/folders';
import { requires } from '../support/requires';

const demo = (flags: string[], env = {}) =>
  promisify(execFile)(process.execPath, ['--import=tsx', 'scripts/demo.ts', ...flags], {
    cwd: PROJECT_ROOT,
    env: { ...process.env, ANTHROPIC_API_KEY: undefined, ...env },
  });

describe('the demo', () => {
  it('repairs a copy of the example, and says that the replies are scripted', async () => {
    const before = readText(PROJECT_ROOT, 'examples/cart/src/cart.js');
    const { stdout, stderr } = await demo(['--approve', 'auto', '--json']);
    const { outcome, changedFiles } = JSON.parse(stdout);
    assert.deepEqual({ outcome, changedFiles }, { outcome: 'green', changedFiles: ['src/cart.js'] });
    assert.match(stderr, /replies are SCRIPTED/);
    assert.equal(readText(PROJECT_ROOT, 'examples/cart/src/cart.js'), before);
  });

  describe('with `code` on PATH', () => {
    requires('sh -c true');

    it('hands it the extension, the copy and the scripted model', async () => {
      // The stand-in runs the job as the extension would: in the folder, with the environment that it was given.
      const script = [
        '#!/bin/sh',
        '[ "$1" = --version ] && exit',
        'echo "$1" >&2',
        'for folder; do :; done',
        `exec "${process.execPath}" "${CLI}" run --cwd "$folder" --approve auto --json`,
      ];
      const bin = makeFolder({ code: script.join('\n') });
      fs.chmodSync(path.join(bin, 'code'), 0o755);
      const { stdout, stderr } = await demo([], { PATH: bin + path.delimiter + process.env.PATH });
      assert.ok(stderr.includes(`--extensionDevelopmentPath=${PROJECT_ROOT}\n`));
      assert.equal(JSON.parse(stdout).outcome, 'green');
    });
  });
});
