import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { sha256 } from '../workspace/hash';

/** One value of this workspace, written at once. The editor's own storage can lose its last seconds to a reload. */
export class DiskMemory<T> {
  private readonly file: string;

  constructor(storage: vscode.Uri, name: string) {
    const workspace = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
    this.file = join(storage.fsPath, sha256(Buffer.from(workspace?.path ?? '')).slice(0, 16), `${name}.json`);
  }

  get(): T | undefined {
    return existsSync(this.file) ? (JSON.parse(readFileSync(this.file, 'utf8')) as T) : undefined;
  }

  set(value: T | undefined): void {
    if (value === undefined) return rmSync(this.file, { force: true });
    const part = `${this.file}.${process.pid}`;
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
    writeFileSync(part, JSON.stringify(value));
    renameSync(part, this.file);
  }
}
