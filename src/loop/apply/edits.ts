import { posix } from 'node:path';
import { UserError } from '../../events/errors';
import { inspectPath } from '../../guard/inspect';
import type { Objection } from '../../guard/objection';
import type { Policy } from '../../guard/policy';
import type { FileChange } from '../../patch/change';
import { applyEdits, type Edit, EditError } from '../../patch/edits';
import type { Mask } from '../../workspace/masking';
import type { Workspace } from '../../workspace/workspace';
import type { EditInput } from '../agent/tools';
import { bulleted, type Findings } from '../findings';

/** The model's edits as changes to the files as they are now, or the reason why they cannot be made. */
export async function changesFor(
  inputs: readonly EditInput[],
  { workspace, policy, findings, mask }: { workspace: Workspace; policy: Policy; findings: Findings; mask: Mask },
): Promise<FileChange[] | string> {
  const edits: Edit[] = [];
  const forbidden: Objection[] = [];
  for (const input of inputs) {
    try {
      const path = await workspace.resolve(input.path);
      const objection = inspectPath(path, policy);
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
  if (forbidden.length) return `The patch was refused:\n${bulleted(findings.recordAll(forbidden, 'refused'))}`;

  try {
    const files = new Map<string, Uint8Array | null>();
    for (const { path } of edits) {
      const info = await workspace.stat(path);
      if (info?.kind === 'folder') throw new EditError(`${path} is a folder.`);
      if (info && !info.writable) throw new EditError(`${path} is read-only. If it must change, ask the user.`);
      files.set(path, await workspace.read(path));
    }
    for (const { path } of inputs.filter((input) => input.delete)) await refuseLink(workspace, path);
    const changes = applyEdits(files, edits);
    for (const { path } of changes.filter(({ before }) => !before)) await refuseFileAsFolder(workspace, path, changes);
    return changes;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return `The patch did not apply, and nothing was changed. ${mask(error.message)}`;
  }
}

/** Paths are resolved before they are written, so deleting a link would delete the file that it leads to. */
async function refuseLink(workspace: Workspace, given: string): Promise<void> {
  const { dir, base } = posix.parse(given.replaceAll('\\', '/'));
  const target = await workspace.resolve(given);
  if (target !== posix.join(await workspace.resolve(dir), base))
    throw new EditError(`${given} is a link to ${target}, and a patch cannot delete a link.`);
}

async function refuseFileAsFolder(workspace: Workspace, path: string, changes: FileChange[]): Promise<void> {
  for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
    if (changes.some((change) => change.path === folder) || (await workspace.stat(folder))?.kind === 'file')
      throw new EditError(`${folder} is a file, so ${path} cannot be created under it.`);
  }
}
