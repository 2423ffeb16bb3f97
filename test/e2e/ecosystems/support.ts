import { execSync } from 'node:child_process';
import { openRun } from '../../../src/history/runs';

const { NODE_EXTRA_CA_CERTS } = process.env;

/** Runs a set-up command, which may reach a registry. Its output is shown only if it fails. */
export const prepare = (project, command: string) =>
  execSync(command, { cwd: project.root, env: { ...project.env, CI: 'true', NODE_EXTRA_CA_CERTS }, stdio: 'pipe' });

/** What each execution of a check reported in a run, in order, with why it ran. */
export async function executions(project, result, isWanted = (report) => report.kind === 'test') {
  const { events } = await openRun(project.root, project.env, result.runId);
  return events
    .filter((event) => event.type === 'check-finished' && isWanted(event.report))
    .map(({ purpose, report }) => ({ purpose, ...report }));
}
