import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { lockShelf } from '../../../src/history/lock';
import { PROJECT_ROOT, makeFolder, writeFiles } from '../../support/folders';

describe('the lock of a workspace', () => {
  it('goes to exactly one of many that ask at once, past a dead holder', async () => {
    for (let round = 0; round < 5; round++) {
      const shelf = makeFolder({ [`lock/${process.pid}-earlier-x`]: 'held' });
      const results = await Promise.allSettled(Array.from({ length: 6 }, () => lockShelf(shelf)));
      assert.equal(results.filter(({ status }) => status === 'fulfilled').length, 1);
    }
  });

  it('names a living holder, and is free once that is killed', async () => {
    const shelf = makeFolder();
    const script = `const { lockShelf } = await import(process.argv[1]); await lockShelf(process.argv[2]); console.log(); process.stdin.resume();`;
    const module = pathToFileURL(path.join(PROJECT_ROOT, 'src/history/lock.ts')).href;
    const holder = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script, module, shelf]);
    try {
      await once(holder.stdout, 'data');
      await assert.rejects(lockShelf(shelf), new RegExp(`in progress .*process ${holder.pid}`));
    } finally {
      holder.kill('SIGKILL');
    }
    await once(holder, 'exit');
    await (
      await lockShelf(shelf)
    )();
    assert.deepEqual(fs.readdirSync(path.join(shelf, 'lock')), []);
  });

  it('is not held by an unrelated process that was given the id of the holder', async () => {
    const shelf = makeFolder();
    writeFiles(shelf, { [`lock/${process.ppid}-0123456789ab-x`]: 'held' });
    await assert.doesNotReject(lockShelf(shelf));
  });
});
