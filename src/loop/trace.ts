import { readTrace, tracingCheck } from '../checks/trace/pytest-trace';
import type { Referee } from './referee';
import { shownToModel } from './standing';

/**
 * Where more code may bear on the failures than a request holds, sees which of it the failing tests run. That only
 * guides the choice of code: nothing is judged by it.
 */
export async function traceFailures(referee: Referee): Promise<void> {
  const { backend, commands, session, workspace } = referee.attempt;
  // The plug-in is on this machine only.
  if (backend.ownCopy) return;
  const { env, installFolder } = session;
  const machine = { root: workspace.root, shell: backend.shell, env, installFolder };
  const checks = referee.standing.flatMap(
    ({ check, result, open }) => (!check.heldOut.length && tracingCheck(check, result, open, machine)) || [],
  );
  if (!checks.length) return;
  const { fillsRequest } = await import('../context/briefing');
  if (!(await fillsRequest(shownToModel(referee.standing), session.reader(workspace)))) return;
  for (const check of checks) {
    let output = '';
    const how = {
      workspace,
      purpose: 'trace',
      line: check.command,
      usual: referee.census.referenceFor(check.name),
    } as const;
    await session.meter.withinTime(session.signal, (signal) =>
      commands.check(check, { ...how, signal, onLog: (text) => (output += text) }),
    );
    referee.trace.push(...readTrace(output));
  }
}
