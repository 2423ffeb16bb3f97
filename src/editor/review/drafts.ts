import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { sha256 } from '../../workspace/hash';
import { notify } from '../messages';

interface Draft {
  path: string;
  text: string;
  language: string;
}

const nameFor = (text: string): string => sha256(Buffer.from(text)).slice(0, 16);

/** What the user has typed into a proposal. It is on disk from the first key, so that it outlasts the window. */
export class Drafts {
  private readonly folder: string;

  constructor(storage: vscode.Uri, workspaceFolder: vscode.Uri) {
    this.folder = join(storage.fsPath, 'drafts', nameFor(workspaceFolder.fsPath));
  }

  keep(draft: Draft): void {
    const file = this.fileOf(draft.path);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.part`, JSON.stringify(draft));
    renameSync(`${file}.part`, file);
  }

  drop(path: string): void {
    rmSync(this.fileOf(path), { force: true });
  }

  /** Opens those that were never written to their files as untitled documents, which the editor then looks after. */
  async handBack(): Promise<void> {
    const names = existsSync(this.folder) ? readdirSync(this.folder).filter((name) => name.endsWith('.json')) : [];
    for (const name of names) {
      const { path, text, language } = JSON.parse(readFileSync(join(this.folder, name), 'utf8')) as Draft;
      const document = await vscode.workspace.openTextDocument({ content: text, language });
      await vscode.window.showTextDocument(document, { preview: false, preserveFocus: true });
      this.drop(path);
      notify('info', `Your edit of the proposed ${path} was not applied. It is kept in ${document.uri.path}.`);
    }
  }

  private fileOf(path: string): string {
    return join(this.folder, `${nameFor(path)}.json`);
  }
}
