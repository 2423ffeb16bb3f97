import * as vscode from 'vscode';
import type { DiskMemory } from '../disk-memory';
import { notify } from '../messages';

export interface Draft {
  path: string;
  text: string;
  language: string;
}

/** What the user has typed into a proposal. It is on disk from the first key, so that it outlasts the window. */
export class Drafts {
  constructor(private readonly memory: DiskMemory<Draft[]>) {}

  keep(draft: Draft): void {
    this.memory.set([...this.allBut(draft.path), draft]);
  }

  drop(path: string): void {
    const rest = this.allBut(path);
    this.memory.set(rest.length ? rest : undefined);
  }

  /** Opens those that were never written to their files as untitled documents, which the editor then looks after. */
  async handBack(): Promise<void> {
    for (const { path, text, language } of this.memory.get() ?? []) {
      const document = await vscode.workspace.openTextDocument({ content: text, language });
      await vscode.window.showTextDocument(document, { preview: false, preserveFocus: true });
      this.drop(path);
      notify('info', `Your edit of the proposed ${path} was not applied. It is kept in ${document.uri.path}.`);
    }
  }

  private allBut(path: string): Draft[] {
    return (this.memory.get() ?? []).filter((draft) => draft.path !== path);
  }
}
