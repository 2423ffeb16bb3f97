import { plural } from '../../events/wording';
import { inspectPatch } from '../../guard/inspect';
import type { Policy } from '../../guard/policy';
import { combine, type FileChange } from '../../patch/change';
import { FileScanner } from '../../workspace/file-scanner';
import { type Snapshot, snapshot } from '../../workspace/snapshot';
import type { Workspace } from '../../workspace/workspace';
import type { Attempt } from '../attempt';
import { Conclusion, type ConclusionNeeds } from '../conclusion';
import { RunEnded } from '../ending';
import type { Findings } from '../findings';
import { countOf, type Evidence, visibleFailures } from '../verify/evidence';
import type { FileTracker } from '../verify/file-tracker';
import type { Grader } from '../verify/grader';

const SNAPSHOT_LIMITS = { files: 50_000, bytes: 256 * 2 ** 20 };

type Needs = ConclusionNeeds & { policy: Policy; files: FileTracker };

interface Start {
  grader: Grader;
  evidence: Evidence;
  scanner: FileScanner;
  contents: Snapshot;
  /** The files touched since, and whether each existed at the start. */
  touched: Map<string, boolean>;
}

/** Gives the loop's verdict on work that another agent does: the same census and guards, with no model of ours. */
export class OutsideWork {
  private start?: Start;
  private latest: Evidence = [];

  get first(): Evidence | undefined {
    return this.start?.evidence;
  }

  /** Of the latest call. */
  get evidence(): Evidence {
    return this.latest;
  }

  /** Takes the census and remembers the files, before the agent edits. */
  async begin(attempt: Attempt, needs: Needs): Promise<RunEnded> {
    const { workspace, verifier, grader } = attempt;
    await verifier.runFirst(verifier.checks);
    verifier.announce();
    const scanner = await FileScanner.start(workspace, () => false);
    const paths = await workspace.list();
    const protectedFirst = [...paths.filter((path) => needs.policy.isWatched(path)), ...paths];
    const contents = await snapshot(workspace, protectedFirst, SNAPSHOT_LIMITS);
    this.start = { grader, evidence: verifier.evidence, scanner, contents, touched: new Map() };
    return this.conclude(attempt, needs, []);
  }

  async weigh(attempt: Attempt, needs: Needs): Promise<RunEnded> {
    const start = this.start!;
    const { workspace, verifier, grader, commandChanges, runner } = attempt;
    const { policy, findings, files } = needs;
    const inspectedAt = files.latest;
    const changes = await changesSince(start, workspace, policy, findings);
    const failures = visibleFailures(start.evidence);
    const objections = await inspectPatch(changes, {
      policy,
      workspace,
      failures,
      edits: 'source',
      source: 'model',
      hasReader: false,
    });
    findings.recordAll(objections, 'open');
    // What may never be written may be a secret, and so is not stored either.
    const storable = changes.filter(
      ({ path }) => !objections.some((objection) => objection.level === 'forbidden' && objection.path === path),
    );
    if (storable.length)
      await commandChanges.checkpoint({ changes: storable, summary: "The agent's changes", source: 'action' });

    grader.takeCensusOf(start.grader);
    for (const { path } of changes) if (policy.isAllowed(path)) grader.noteTestEdit(path, 'allowed');
    await runner.clearCaches(changes.map(({ path }) => path));
    await verifier.verify({ inFull: true });
    // The guards have not seen what the agent wrote while the checks ran.
    const unseen = new Set(runner.editsSince(inspectedAt).map(({ path }) => path));
    return this.conclude(attempt, needs, [...unseen]);
  }

  private async conclude(attempt: Attempt, needs: Needs, alsoStale: string[]): Promise<RunEnded> {
    this.latest = attempt.verifier.evidence;
    const failing = countOf(this.latest, 'open');
    if (!failing)
      return new Conclusion(attempt, needs).verdict({ chosen: countOf(this.first ?? [], 'open'), alsoStale });
    const next = 'change the source, not the tests, and ask for the verdict';
    return new RunEnded('failing', `${plural(failing, 'failure')} to fix; ${next}.`);
  }
}

async function changesSince(
  start: Start,
  workspace: Workspace,
  policy: Policy,
  findings: Findings,
): Promise<FileChange[]> {
  const { scanner, contents, touched } = start;
  for (const { path, before } of await scanner.scanAll()) if (!touched.has(path)) touched.set(path, before !== null);
  const changes: FileChange[] = [];
  for (const [path, existed] of touched) {
    if (existed && !contents.has(path)) {
      const message = `${path} changed, and no copy of it could be kept to compare it with.`;
      findings.record(
        { kind: 'not-compared', level: policy.isWatched(path) ? 'protected' : 'note', path, message },
        'open',
      );
    } else changes.push({ path, before: contents.get(path)?.bytes ?? null, after: await workspace.read(path) });
  }
  return combine(changes);
}
