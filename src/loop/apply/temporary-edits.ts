import type { Backend } from '../../backends/backend';
import type { RunStore } from '../../history/store';
import type { FileChange } from '../../patch/change';
import { Overlay } from '../../workspace/overlay';
import type { Workspace } from '../../workspace/workspace';
import type { CheckRunner } from '../verify/check-runner';
import type { FileTracker } from '../verify/file-tracker';

/** Lets commands see `changes` for the length of `work`, and no longer. The files are freshly stamped for it. */
export type WithEdits = <T>(changes: FileChange[], work: (workspace: Workspace) => Promise<T>) => Promise<T>;

interface Needs {
  workspace: Workspace;
  backend: Backend;
  store: Pick<RunStore, 'temporarily'>;
  files: FileTracker;
  runner: Pick<CheckRunner, 'clearCaches'>;
  signal: AbortSignal;
}

export function temporaryEdits({ workspace, backend, store, files, runner, signal }: Needs): WithEdits {
  return async (changes, work) => {
    const on = async (seen: Workspace): ReturnType<typeof work> => {
      await files.stamp();
      await backend.sync(seen, signal);
      return work(seen);
    };
    if (!backend.ownCopy) {
      if (!changes.length) return on(workspace);
      return store.temporarily(changes, () => on(workspace)).finally(() => runner.clearCaches());
    }
    const overlay = new Overlay(workspace);
    await overlay.write(changes);
    return on(overlay);
  };
}
