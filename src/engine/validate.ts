import { CONFIG_FILE, describeLeftOut, type Project } from '../config/project';
import { UserError } from '../events/errors';
import { workflowFor } from '../loop/workflows';
import { checkPins } from './pins';
import type { RunHost, RunRequest } from './run';

const MOST_CANDIDATES = 8;

/** Refuses a request that cannot work, before anything is run or stored. */
export async function validate(request: RunRequest, project: Project, host: RunHost): Promise<void> {
  const problem = problemWith(request, project, host);
  if (problem) throw new UserError(problem);
  await checkPins(request.root, project, host);
}

function problemWith(request: RunRequest, project: Project, { settings }: RunHost): string | undefined {
  const names = project.checks.map(({ name }) => name);
  if (!names.length) {
    const none = `No checks were found in ${request.root}; list the commands to run in ${CONFIG_FILE}.`;
    return [none, ...(project.leftOut ?? []).map(describeLeftOut)].join(' ');
  }
  const unknown = request.checks?.find((name) => !names.includes(name));
  if (unknown !== undefined) return `There is no check named "${unknown}"; choose among ${names.join(', ')}.`;
  if (!workflowFor(request).fixesFailures) {
    if (!request.goal?.trim()) return `The ${request.workflow} workflow works from a goal; say what you want done.`;
    if (!project.checks.some(({ kind }) => kind === 'test')) {
      return `The ${request.workflow} workflow needs a check of kind "test"; add one to ${CONFIG_FILE}.`;
    }
  }
  if (request.dryRun && (request.branch || request.commit)) {
    return 'A dry run writes nothing, so it cannot make a branch or a commit; leave one of them out.';
  }
  const candidates = request.candidates ?? 1;
  if (candidates > MOST_CANDIDATES)
    return `${candidates} candidates is over the limit; ask for ${MOST_CANDIDATES} at most.`;
  if (candidates > 1 && (settings.backend !== 'gibil' || settings.gibil.server)) {
    return 'Each candidate needs a new VM of its own; choose the gibil backend, without a VM of yours.';
  }
  return undefined;
}
