import { fillPlaceholder } from '../config/shell';
import { changesTests } from '../guard/inspect';
import { combine, type FileChange } from '../patch/change';
import { diffOf } from '../patch/unified';
import { StaleFileError } from '../workspace/workspace';
import { announce, approve, explainRuling, inspect, type Offer, type Ruling } from './approval';
import { capture } from './capture';
import { bulleted } from './findings';
import type { Referee } from './referee';
import type { Phase } from './workflows';

export interface Landing extends Ruling {
  /** What happened to the patch, for the model. */
  report: string;
}

/** Guards, approval, the project's formatter, a checkpoint and the write, in that order. */
export async function land(referee: Referee, phase: Phase, offer: Offer): Promise<Landing> {
  const { attempt } = referee;
  const { policy, mask } = attempt.session;
  const ruling = await approve(referee, phase, offer);
  const report = mask(explainRuling(ruling));
  if (!ruling.changes.length) return { ...ruling, report };
  if (ruling.by === 'tool' && !attempt.tentative)
    await attempt.session.beforeWrite(ruling.changes.map(({ path }) => path));
  try {
    const formatted =
      offer.source === 'model' ? await format(referee, phase, ruling.changes) : { changes: [], report: '' };
    const changes = combine([...ruling.changes, ...formatted.changes]);
    await attempt.ledger.apply(changes, { summary: offer.summary, kind: 'patch', iteration: offer.iteration });
    const vouchedFor = ({ path }: FileChange): boolean => ruling.by === 'user' || policy.isAllowed(path);
    const redefinesTests = (change: FileChange): boolean =>
      changesTests(change, policy) || policy.steersChecks(change.path);
    if (offer.source !== 'autofix' && !phase.keepsCensus) {
      referee.census.reset(
        changes
          .filter(vouchedFor)
          .filter(redefinesTests)
          .map(({ path }) => path),
      );
    }
    return { ...ruling, changes, report: [report, mask(formatted.report)].filter(Boolean).join('\n') };
  } catch (error) {
    if (!(error instanceof StaleFileError)) throw error;
    attempt.emit({
      type: 'patch-decided',
      patchId: ruling.patchId,
      decision: 'stale',
      by: 'tool',
      reason: error.message,
    });
    return {
      ...ruling,
      decision: 'stale',
      changes: [],
      report: `${error.message} Propose it again for the file as it is now.`,
    };
  }
}

/** What `afterEdit` makes of the patched files. Its trouble never costs the patch. */
async function format(
  referee: Referee,
  phase: Phase,
  patch: FileChange[],
): Promise<{ changes: FileChange[]; report: string }> {
  const { attempt } = referee;
  const { afterEdit } = attempt.session.project;
  const files = patch.filter(({ after }) => after).map(({ path }) => path);
  if (!afterEdit || !files.length || !attempt.canRun) return { changes: [], report: '' };

  const line = fillPlaceholder(afterEdit, 'files', files, attempt.backend.shell);
  const command = { name: 'afterEdit', line, cwd: '.', env: {} };
  const { status, excerpt, changes } = await attempt.trying(patch, (workspace) =>
    capture(attempt, workspace, command, files),
  );
  if (status !== 'passed' && !changes.length) {
    const report = `afterEdit did not succeed (${status}):\n${excerpt}`;
    attempt.emit({ type: 'notice', level: 'warning', text: report });
    return { changes, report };
  }
  if (!changes.length) return { changes, report: '' };

  const blockers = (await inspect(referee, phase, { changes, source: 'formatter' })).filter(
    ({ level }) => level !== 'unsure',
  );
  if (blockers.length) {
    attempt.session.findings.recordAll(blockers, 'refused');
    // Kept as a refused patch, since it may hold a save that the user made while the command ran.
    const reason = `What afterEdit wrote was left out:\n${bulleted(blockers)}`;
    announce(referee, { source: 'formatter', summary: 'What changed while afterEdit ran', changes }).rule({
      decision: 'refused',
      by: 'tool',
      reason,
    });
    return { changes: [], report: reason };
  }
  return {
    changes,
    report: `The project's formatter then changed:\n${changes.map((change) => diffOf(change).text).join('\n')}`,
  };
}
