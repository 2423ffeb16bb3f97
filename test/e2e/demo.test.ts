import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { spawn } from 'node-pty';
import { CLI, waitFor } from '../support/cli';
import { PROJECT_ROOT, makeFolder, readText } from '../support/folders';
import { requires } from '../support/requires';

const DEMO = ['--import=tsx', 'scripts/demo.ts'];
const ENV = { ...process.env, ANTHROPIC_API_KEY: '' };

describe('the demo', () => {
  it('repairs a copy of the example with no terminal attached, and says that the replies are scripted', async () => {
    const before = readText(PROJECT_ROOT, 'examples/cart/src/cart.js');
    const options = { cwd: PROJECT_ROOT, env: ENV };
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [...DEMO, '--json'], options);
    const { outcome, changedFiles } = JSON.parse(stdout);
    assert.deepEqual({ outcome, changedFiles }, { outcome: 'green', changedFiles: ['src/cart.js'] });
    assert.match(stderr, /replies are SCRIPTED/);
    assert.equal(readText(PROJECT_ROOT, 'examples/cart/src/cart.js'), before);
  });

  describe('in a terminal, with `code` on PATH', () => {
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
      const env = { ...ENV, PATH: bin + path.delimiter + process.env.PATH };
      let shown = '';
      spawn(process.execPath, DEMO, { cwd: PROJECT_ROOT, env }).onData((data) => (shown += data));
      await waitFor('the result', () => shown.includes('"outcome"'));
      assert.ok(shown.includes(`--extensionDevelopmentPath=${PROJECT_ROOT}\r\n`));
      assert.match(shown, /"outcome": "green"/);
    });
  });
});
