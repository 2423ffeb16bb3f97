import { UserError } from '../events/errors';
import { inspectPath } from '../guard/inspect';
import type { Objection } from '../guard/objection';
import type { FileChange } from '../patch/change';
import { applyEdits, type Edit, EditError } from '../patch/edits';
import type { Attempt } from './attempt';
import { bulleted } from './findings';
import type { EditInput } from './tools';

/** The model's edits as changes to the files as they are now, or the reason why they cannot be made. */
export async function changesFor(
  { workspace, session }: Attempt,
  inputs: readonly EditInput[],
): Promise<FileChange[] | string> {
  const edits: Edit[] = [];
  const forbidden: Objection[] = [];
  for (const input of inputs) {
    try {
      const path = await workspace.resolve(input.path);
      const objection = inspectPath(path, session.policy);
      if (objection) forbidden.push(objection);
      edits.push(
        input.delete
          ? { path, delete: true }
          : { path, old_text: input.old_text ?? '', new_text: input.new_text ?? '' },
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      forbidden.push({ kind: 'outside-workspace', level: 'forbidden', path: input.path, message: error.message });
    }
  }
  if (forbidden.length) return `The patch was refused:\n${bulleted(session.findings.recordAll(forbidden, 'refused'))}`;

  try {
    const files = new Map<string, Uint8Array | null>();
    for (const { path } of edits) {
      const info = await workspace.stat(path);
      if (info?.kind === 'folder') throw new EditError(`${path} is a folder.`);
      if (info && !info.writable) throw new EditError(`${path} is read-only. If it must change, ask the user.`);
      files.set(path, await workspace.read(path));
    }
    return applyEdits(files, edits);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return `The patch did not apply, and nothing was changed. ${session.mask(error.message)}`;
  }
}
