import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const PROJECT_ROOT = path.resolve(import.meta.dirname, '../..');

const made: string[] = [];
process.on('exit', () => {
  for (const folder of made) {
    try {
      fs.rmSync(folder, { recursive: true, force: true });
    } catch (error) {
      // Windows keeps a folder in which a file is still open.
      if (process.platform !== 'win32') throw error;
    }
  }
});

/** A temporary folder holding `files`, removed when the tests end. */
export function makeFolder(files: Record<string, string | Uint8Array> = {}) {
  // Only the native call spells out a short name of Windows, such as RUNNER~1.
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'fug-test-')));
  made.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), content);
  }
}

/** What `stat` gives after `chmod`. Windows knows only whether a file is read-only. */
export const modeHere = (mode: number) => (process.platform !== 'win32' ? mode : mode & 0o200 ? 0o666 : 0o444);

export const readText = (folder: string, file: string) => fs.readFileSync(path.join(folder, file), 'utf8');

/** The content of every file under a folder, for searching. */
export const allTextIn = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? [readText(entry.parentPath, entry.name)] : []))
    .join('\n');

export const git = (folder: string, ...words: string[]) =>
  execFileSync('git', words, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

/** Makes the folder a repository with all of its files committed. */
export function commitAll(folder: string) {
  git(folder, 'init', '--quiet', '--initial-branch=main');
  git(folder, 'config', 'user.name', 'Test');
  git(folder, 'config', 'user.email', 'test@example.com');
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--allow-empty', '--message=Start');
  return folder;
}

/** A repository in which merging, or rebasing onto, the branch `side` has stopped at a conflict. */
export function conflicted(base, ours, theirs, how = 'merge') {
  const folder = commitAll(makeFolder(base));
  for (const [branch, files] of Object.entries({ side: theirs, main: ours })) {
    git(folder, 'switch', '--quiet', '--force-create', branch, 'main');
    writeFiles(folder, files);
    git(folder, 'add', '--all');
    git(folder, 'commit', '--quiet', `--message=Work on ${branch}`);
  }
  assert.throws(() => git(folder, how, 'side'));
  return folder;
}
