import { listOf } from '../events/wording';
import type { FileChange } from '../patch/change';
import { mergeFavouringOurs } from '../patch/merge';
import { removeStaged } from '../workspace/atomic-write';
import { readAsSpelled } from '../workspace/spelling';
import type { JournalLine, StoredFile } from './journal';
import type { Recorder } from './recorder';

/** Takes a temporary edit back, keeping what the user typed meanwhile. Gives a warning if some of it had to stay. */
export async function revertTemporary(recorder: Recorder, files: readonly StoredFile[]): Promise<string | undefined> {
  const { workspace, contents } = recorder;
  const changes: FileChange[] = [];
  const entangled: string[] = [];
  for (const { path, before, after, mode } of files) {
    await removeStaged(workspace.root, path);
    const now = await readAsSpelled(workspace, path);
    const { bytes, isClean } = mergeFavouringOurs(
      await contents.getOrNull(after),
      now,
      await contents.getOrNull(before),
    );
    changes.push({ path, before: now, after: bytes, mode });
    if (!isClean) entangled.push(path);
  }
  await workspace.write(changes);
  await recorder.removeFoldersLeftBy(files);
  recorder.record({ type: 'temporary-edit-ended' });
  if (!entangled.length) return undefined;
  return `Lines of a temporary edit were changed in ${listOf(entangled)}, so they were kept. Look there for leftovers.`;
}

/** The temporary edits that have no end, innermost first. */
export function unfinishedTemporaries(lines: readonly JournalLine[]): StoredFile[][] {
  const open: StoredFile[][] = [];
  for (const line of lines) {
    if (line.type === 'temporary-edit-started') open.unshift(line.files);
    if (line.type === 'temporary-edit-ended') open.shift();
  }
  return open;
}
