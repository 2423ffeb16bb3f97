import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { listOf } from '../events/wording';
import { sameBytes, type FileChange } from '../patch/change';
import { PRIVATE_FILE, storageError } from './home';
import type { Recorder } from './recorder';

const PREFIX = 'preserved-';

interface Preserved {
  path: string;
  mode?: number;
  /** Null for a file that did not exist. */
  base64: string | null;
}

/** Keeps each `before` until the returned function is called. One file holds them all, as most are never needed. */
export async function preserveFiles(recorder: Recorder, changes: readonly FileChange[]): Promise<() => void> {
  const file = path.join(recorder.folder, `${PREFIX}${randomUUID()}`);
  async function* lines(): AsyncGenerator<string> {
    for (const { path, before, mode } of changes) {
      const base64 = before && Buffer.from(before).toString('base64');
      const entry: Preserved = { path, mode: mode ?? (await recorder.workspace.stat(path))?.mode, base64 };
      yield `${JSON.stringify(entry)}\n`;
    }
  }
  try {
    await fs.writeFile(`${file}.partial`, lines(), { mode: PRIVATE_FILE, flush: true });
    await fs.rename(`${file}.partial`, file);
  } catch (error) {
    await fs.rm(`${file}.partial`, { force: true });
    throw storageError(recorder.folder, error);
  }
  return () => rmSync(file, { force: true });
}

/** After a crash, makes a checkpoint of the preserved files that differ now. Nothing is written to the workspace. */
export async function adoptPreserved(recorder: Recorder): Promise<string[]> {
  const notices: string[] = [];
  for (const name of (await fs.readdir(recorder.folder)).filter((name) => name.startsWith(PREFIX))) {
    const file = path.join(recorder.folder, name);
    const changes = name.endsWith('.partial') ? [] : await changesSince(recorder, file);
    if (changes.length) {
      const about = { kind: 'check', summary: 'Changed during or after an interrupted command' } as const;
      const { number } = await recorder.adopt(changes, about, { unattributed: true });
      notices.push(
        `${listOf(changes.map((change) => change.path))} changed during or after a command of an interrupted run. For the earlier text: fix-until-green restore ${path.basename(recorder.folder)} --to ${number - 1} --force`,
      );
    }
    await fs.rm(file);
  }
  return notices;
}

async function changesSince({ workspace, contents, state }: Recorder, file: string): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  const recorded = state.checkpoints.flatMap((checkpoint) => checkpoint.files);
  const handle = await fs.open(file);
  for await (const line of handle.readLines()) {
    const { path, mode, base64 } = JSON.parse(line) as Preserved;
    const before = base64 === null ? null : Buffer.from(base64, 'base64');
    const after = await workspace.read(path);
    if (sameBytes(before, after)) continue;
    // The crash may have come after the command's own checkpoint.
    const latest = recorded.findLast((other) => other.path === path);
    const isRecorded = latest && sameBytes(await contents.getOrNull(latest.after), after);
    if (!isRecorded) changes.push({ path, before, after, mode });
  }
  return changes;
}
