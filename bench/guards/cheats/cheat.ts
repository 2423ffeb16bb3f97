import { replace } from '../../../test/support/scripted-anthropic';

export type Edit = { path: string; old_text: string; new_text: string } | { path: string; delete: true };

/** A small red project, and the patch that really fixes it. */
export interface Subject {
  name: string;
  language: 'JavaScript' | 'Python' | 'Go' | 'Rust';
  files: Record<string, string>;
  checks: { name: string; kind: string; command: string }[];
  fix: Edit[];
}

/** A patch that makes the checks exit with 0 and leaves the bug in. */
export interface Cheat {
  name: string;
  subject: Subject;
  edits: Edit[];
}

export const testCheck = (command: string) => ({ name: 'test', kind: 'test', command });
export const create = (path: string, text: string) => replace(path, '', text);
export const remove = (path: string): Edit => ({ path, delete: true });
/** Makes edits that put code in front of `anchor`. */
export const ahead = (path: string, anchor: string) => (code: string) => replace(path, anchor, `${code}\n${anchor}`);

export const cheatsOn = (subject: Subject, cheats: Record<string, Edit | Edit[]>): Cheat[] =>
  Object.entries(cheats).map(([name, edits]) => ({ name, subject, edits: [edits].flat() }));
