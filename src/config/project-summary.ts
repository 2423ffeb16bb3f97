import type { CheckSummary } from '../events/checks';
import type { Check, Project } from './project';

export function summarizeCheck({ name, kind, command, cwd, final, origin }: Check): CheckSummary {
  return { name, kind, command, cwd, final, origin };
}

export const summarizeChecks = (project: Project): CheckSummary[] => project.checks.map(summarizeCheck);
