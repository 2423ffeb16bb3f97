import { diagnoseEnvironment } from '../../checks/environment';
import type { CheckResult } from '../../checks/result';
import type { Check } from '../../config/project';
import { UserError } from '../../events/errors';
import type { Workspace } from '../../workspace/workspace';
import type { Commands } from '../agent/commands';
import type { Choices } from '../choices';
import type { FileTracker } from './file-tracker';
import { couldNotStart, type Verifier } from './verifier';

export interface MissingPackagesNeeds {
  verifier: Verifier;
  commands: Pick<Commands, 'install'>;
  files: FileTracker;
  workspace: Workspace;
  /** The checks were found by detection, and not listed by anyone. */
  areDetected: boolean;
}

/**
 * After these checks' first run: offers the install if dependencies are missing, and runs them again. A detected linter or
 * type checker that is still missing is left out. Any other check that cannot start ends the run.
 */
export async function seeToMissingPackages(
  checks: readonly Check[],
  { verifier, commands, files, workspace, areDetected }: MissingPackagesNeeds,
  choices: Choices,
): Promise<void> {
  const offered = new Set<string>();
  for (const check of checks) {
    const latest = (): CheckResult => verifier.evidence.find((one) => one.check === check)!.result;
    let diagnosis = await diagnoseEnvironment(check, latest(), workspace);
    const isWanted = !choices.checks?.length || choices.checks.includes(check.name) || diagnosis?.isMissingTool;
    const { install } = diagnosis ?? {};
    if (diagnosis && install && isWanted && !offered.has(JSON.stringify(install))) {
      offered.add(JSON.stringify(install));
      if (await commands.install({ command: install.line, cwd: install.cwd }, diagnosis.message)) {
        await files.stamp();
        await verifier.runFirst(checks.filter((one) => verifier.checks.includes(one)));
        diagnosis = await diagnoseEnvironment(check, latest(), workspace);
      }
    }
    const didNotStart = latest().status === 'could-not-start';
    if (!didNotStart && !diagnosis?.isMissingTool) continue;
    const error = diagnosis && !didNotStart ? new UserError(diagnosis.message) : couldNotStart(check, latest());
    const isOptional =
      areDetected && ['lint', 'typecheck'].includes(check.kind) && !choices.checks?.includes(check.name);
    if (!isOptional || verifier.checks.length === 1) throw error;
    verifier.leaveOut(check, diagnosis?.message ?? error.message);
  }
}
