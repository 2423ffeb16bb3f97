import type { CheckSummary } from '../events/checks';
import type { Project } from './project';

export function summarizeChecks(project: Project): CheckSummary[] {
  return project.checks.map(({ name, kind, command, cwd, final }) => ({ name, kind, command, cwd, final }));
}
