import { spawnSync } from 'node:child_process';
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

/** Skips, loudly, what needs a program that every Windows has or can get, but Wine may lack. */
export function needsOnWine(program: string, ...words: string[]) {
  before(function () {
    // Wine's own PowerShell is a stub that prints nothing.
    if (!process.env.UNDER_WINE || spawnSync(program, words).stdout?.length) return;
    console.warn(`\n  SKIPPED "${this.test.parent.fullTitle()}": this Wine has no ${program}.\n`);
    this.skip();
  });
}
