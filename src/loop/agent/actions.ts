import type { Action } from '../../config/project';
import { matcher } from '../../workspace/globs';
import type { PatchRules } from '../apply/approval';
import type { Attempt } from '../attempt';
import { bulleted } from '../findings';
import type { Person } from '../person';

type Needs = Pick<Attempt, 'workspace' | 'backend' | 'capture' | 'commandChanges' | 'patcher'>;

/** Runs one of the project's named actions, if the user agrees, and checks again. Gives what the model is told. */
export async function runAction(action: Action, rules: PatchRules, person: Person, needs: Needs): Promise<string> {
  const { workspace, backend, capture, commandChanges, patcher } = needs;
  const { name, command: line, cwd, writes } = action;
  if (!(await person.confirm(`The model asks to run the action "${name}".`, { yes: 'Run it', no: 'Decline' }, line)))
    return 'The user declined to run it.';

  const summary = `Run ${name}`;
  const likely = (await workspace.list()).filter(matcher(writes));
  const { status, excerpt, changes } = await capture.asItStands({ name, line, cwd, env: {} }, likely, (written) =>
    commandChanges.checkpoint({ summary, changes: written }),
  );
  const output = `The action ${status === 'passed' ? 'succeeded' : `did not succeed (${status})`}:\n${excerpt}`;
  const offer = { source: 'action', summary, changes, writes } as const;
  const tried = changes.length ? await patcher.tryPatch(offer, rules, { isWritten: !backend.ownCopy }) : undefined;
  // It may have mended what no file shows.
  if (!tried?.changes.length) await patcher.recheck({ always: true });
  const standing = await commandChanges.standingObjections();
  const refused = standing.length ? `The run cannot be green while this stands:\n${bulleted(standing)}` : '';
  return [output, tried && `What it wrote was taken as a patch. ${tried.report}`, refused].filter(Boolean).join('\n');
}
