import path from 'node:path';
import { PROJECT_ROOT, makeFolder, writeFiles } from '../support/folders';

/** A folder whose name would break a command that is not quoted, or not in Unicode. */
export function awkwardFolder(files = {}) {
  const folder = path.join(makeFolder(), 'my café (new)');
  writeFiles(folder, { 'readme.txt': '', ...files });
  return folder;
}

export const HOST = path.join(PROJECT_ROOT, 'dist/windows-host.js');

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
