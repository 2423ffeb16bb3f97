import { loadProject } from '../config/load';
import { offeredBeside } from '../config/offers';
import { CONFIG_FILE } from '../config/project';
import { summarizeChecks } from '../config/project-summary';
import type { CheckSummary } from '../events/checks';
import { openWorkspace } from '../workspace/disk';
import { printJson, stdout } from './output';

/** Runs nothing. */
export async function checksCommand({ cwd, json }: { cwd: string; json?: boolean }): Promise<number> {
  const workspace = await openWorkspace(cwd);
  const project = await loadProject(workspace, { env: process.env });
  const checks = summarizeChecks(project);
  const offered = (await offeredBeside(project, workspace, { env: process.env })).map(({ check }) => check);
  const notChecked = (project.leftOut ?? []).map(({ what, reason }) => ({ what, reason }));
  if (json) printJson({ version: 1, source: project.source, checks, offered, notChecked });
  else {
    printChecks(checks.length ? 'A run checks' : 'No checks were found', checks);
    if (offered.length) printChecks('Offered, but not run', offered);
    if (notChecked.length) stdout.line('Not checked', 'bold');
    for (const { what, reason } of notChecked) stdout.line(`  ${what}. ${reason}`, 'yellow');
    stdout.line(`\nTo choose others, list them under "checks" in ${CONFIG_FILE}.`, 'dim');
  }
  return 0;
}

function printChecks(title: string, checks: readonly CheckSummary[]): void {
  stdout.line(title, 'bold');
  const width = Math.max(...checks.map(({ name }) => name.length));
  for (const { name, command, cwd, origin, variables } of checks) {
    stdout.write(`  ${name.padEnd(width)}  ${command}`);
    const notes = [cwd !== '.' && `in ${cwd}`, variables && `with ${variables}`, `from ${origin}`];
    stdout.write(`  ${notes.filter(Boolean).join(', ')}\n`, 'dim');
  }
}
