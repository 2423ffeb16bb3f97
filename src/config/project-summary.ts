import type { CheckSummary } from '../events/checks';
import { CONFIG_FILE, type Check, type Project } from './project';
import { TASKS_FILE } from './task-file';

export function summarizeCheck({ name, kind, command, cwd, final, origin, env }: Check): CheckSummary {
  // Those that the user wrote may be secrets, and are no surprise.
  const set = origin === CONFIG_FILE || origin === TASKS_FILE ? [] : Object.entries(env);
  const variables = set.map((pair) => pair.join('=')).join(' ');
  return { name, kind, command, cwd, final, origin, ...(variables && { variables }) };
}

export const summarizeChecks = (project: Project): CheckSummary[] => project.checks.map(summarizeCheck);
