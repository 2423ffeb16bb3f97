import { matcher } from '../workspace/globs';
import { capture } from './capture';
import { land } from './landing';
import type { Referee } from './referee';
import type { Phase } from './workflows';

/** Runs one of the project's named actions, if the user agrees. `ran` means that the checks may now differ. */
export async function runAction(
  referee: Referee,
  phase: Phase,
  name: string,
): Promise<{ report: string; ran: boolean }> {
  const { attempt } = referee;
  const { project, person } = attempt.session;
  const action = project.actions.find((known) => known.name === name);
  if (!action) return { report: `There is no action "${name}".`, ran: false };
  const { command: line, cwd, writes } = action;
  if (!(await person.confirm(`The model asks to run the action "${name}".`, { yes: 'Run it', no: 'Decline' }, line))) {
    return { report: 'The user declined to run it.', ran: false };
  }

  const likely = (await attempt.workspace.list()).filter(matcher(writes));
  const command = { name, line, cwd, env: {} };
  const { status, excerpt, changes } = await attempt.trying([], (workspace) =>
    capture(attempt, workspace, command, likely),
  );
  const output = `The action ${status === 'passed' ? 'succeeded' : `did not succeed (${status})`}:\n${excerpt}`;
  if (!changes.length) return { report: output, ran: true };
  const { report } = await land(referee, phase, { source: 'action', summary: `Run ${name}`, changes, writes });
  return { report: `${output}\nWhat it wrote was offered as a patch. ${report}`, ran: true };
}
