import { posix } from 'node:path';
import { UserError } from '../../events/errors';
import { inspectPath } from '../../guard/inspect';
import type { Objection } from '../../guard/objection';
import type { Policy } from '../../guard/policy';
import type { FileChange } from '../../patch/change';
import { applyEdits, type Edit, EditError } from '../../patch/edits';
import type { Mask } from '../../workspace/masking';
import { isRespelling, resolveAnyForm } from '../../workspace/spelling';
import type { Workspace } from '../../workspace/workspace';
import type { EditInput } from '../agent/edit-input';
import { bulleted, type Findings } from '../findings';

/** The model's edits as changes to the files as they are now, or the reason why they cannot be made. */
export async function changesFor(
  inputs: readonly EditInput[],
  { workspace, policy, findings, mask }: { workspace: Workspace; policy: Policy; findings: Findings; mask: Mask },
): Promise<FileChange[] | string> {
  const edits: Edit[] = [];
  const forbidden: Objection[] = [];
  const admit = async (given: string): Promise<string> => {
    try {
      const path = await resolveAnyForm(workspace, given);
      const objection = inspectPath(path, policy);
      if (objection) forbidden.push(objection);
      return path;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      forbidden.push({ kind: 'outside-workspace', level: 'forbidden', path: given, message: error.message });
      return given;
    }
  };
  /** New names that the file system takes for the old ones. */
  const respelled = new Set<string>();
  for (const input of inputs) {
    const { old_text = '', new_text = '', replace_all, move_to } = input;
    const path = await admit(input.path);
    if (input.delete) edits.push({ path, delete: true });
    else if (!move_to || old_text || new_text) edits.push({ path, old_text, new_text, replace_all });
    if (!move_to) continue;
    const target = await admit(/[\\/]$/.test(move_to) ? move_to + posix.basename(path) : move_to);
    const spelled = posix.join(posix.dirname(target), posix.basename(move_to.replaceAll('\\', '/')));
    const isOtherSpelling = target === path && isRespelling(path, spelled);
    if (isOtherSpelling) respelled.add(spelled);
    edits.push({ path, move_to: isOtherSpelling ? spelled : target });
  }
  if (forbidden.length) return `The patch was refused:\n${bulleted(findings.recordAll(forbidden, 'refused'))}`;

  try {
    const files = new Map<string, Uint8Array | null>();
    const modes = new Map<string, number>();
    for (const path of new Set(edits.flatMap((edit) => ('move_to' in edit ? [edit.path, edit.move_to] : edit.path)))) {
      if (respelled.has(path)) continue;
      const info = await workspace.stat(path);
      if (info?.kind === 'folder') throw new EditError(`${path} is a folder. An edit names one file.`);
      if (info && !info.writable) throw new EditError(`${path} is read-only. If it must change, ask the user.`);
      if (info) modes.set(path, info.mode);
      files.set(path, await workspace.read(path));
    }
    for (const { path } of inputs.filter((input) => input.delete || input.move_to)) await refuseLink(workspace, path);
    const changes = applyEdits(files, edits, { mask, modes });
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
  const target = await resolveAnyForm(workspace, given);
  const named = posix.join(await resolveAnyForm(workspace, dir), base);
  if (target !== named && !isRespelling(target, named))
    throw new EditError(`${given} is a link to ${target}, and a patch cannot delete a link or move one.`);
}

async function refuseFileAsFolder(workspace: Workspace, path: string, changes: FileChange[]): Promise<void> {
  for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
    if (changes.some((change) => change.path === folder) || (await workspace.stat(folder))?.kind === 'file')
      throw new EditError(`${folder} is a file, so ${path} cannot be created under it.`);
  }
}
