import fs from 'node:fs';
import path from 'node:path';
import { restoreRun } from '../../../src/history/restore';
import { RunStore } from '../../../src/history/store';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder, readText, writeFiles } from '../../support/folders';

const STARTED = {
  type: 'run-started',
  root: '',
  workflow: 'fix',
  goal: null,
  pins: [],
  checks: [],
  backend: 'local',
};
export const PATCH = { summary: 'A patch', kind: 'patch' } as const;

/** A workspace with a store of its own. */
export async function storedProject(files = {}) {
  const root = makeFolder(files);
  const env = { FIX_UNTIL_GREEN_HOME: path.join(makeFolder(), 'home') };
  const workspace = await openWorkspace(root);
  const events = [];
  const stores = [];
  /** The changes that give these files these contents; null deletes. */
  const changes = (wanted) =>
    Promise.all(
      Object.entries(wanted).map(async ([file, after]) => ({
        path: file,
        before: await workspace.read(file),
        after: after === null ? null : Buffer.from(after),
      })),
    );
  async function start() {
    const store = await RunStore.create(workspace, env, (event) => events.push(event));
    stores.push(store);
    store.emit({ ...STARTED, runId: store.runId });
    return store;
  }
  return {
    root,
    env,
    workspace,
    events,
    changes,
    start,
    /** A whole run, with a checkpoint for each set of contents. Gives its id. */
    async run(...steps) {
      const store = await start();
      for (const step of steps) await store.checkpoint(await changes(step), PATCH);
      await store.close();
      return store.runId;
    },
    restore: (to: number, more = {}) => restoreRun(workspace, env, { runId: 'last', to, ...more }),
    /** Leaves the store as a killed process would: only its files are closed, and the lock has no living owner. */
    crash() {
      for (const { recorder } of stores.splice(0)) void recorder.close({ settled: false });
      const shelves = path.join(env.FIX_UNTIL_GREEN_HOME, 'workspaces');
      fs.rmSync(path.join(shelves, fs.readdirSync(shelves)[0], 'lock'), { recursive: true });
    },
    read: (file: string) => readText(root, file),
    write: (more) => writeFiles(root, more),
    tree: () => fs.readdirSync(root, { recursive: true }).sort(),
  };
}
