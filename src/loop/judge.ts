import { plural } from '../events/wording';
import { inspectPatch } from '../guard/inspect';
import { combine, type FileChange } from '../patch/change';
import type { Workspace } from '../workspace/workspace';
import type { Attempt } from './attempt';
import type { Census } from './census';
import { RunEnded } from './ending';
import { Referee } from './referee';
import { type Snapshot, snapshot } from './snapshot';
import { countOf, shownToModel, type Standing } from './standing';
import { verdict } from './verdict';

const SNAPSHOT_LIMITS = { files: 50_000, bytes: 256 * 2 ** 20 };

interface Start {
  census: Census;
  standing: Standing;
  stamps: Map<string, string | undefined>;
  contents: Snapshot;
}

/** Gives the loop's verdict on work that another agent does: the same census and guards, with no model of ours. */
export class Judge {
  /** Of the latest call. */
  standing: Standing = [];
  private start?: Start;

  get first(): Standing | undefined {
    return this.start?.standing;
  }

  /** Takes the census and remembers the files, before the agent edits. */
  async begin(attempt: Attempt): Promise<RunEnded> {
    const referee = new Referee(attempt);
    await referee.firstRun(referee.checks);
    referee.announce();
    const { workspace, session } = attempt;
    const paths = await workspace.list({ fresh: true });
    const watchedFirst = [...paths.filter((path) => session.policy.isWatched(path)), ...paths];
    const contents = await snapshot(workspace, watchedFirst, SNAPSHOT_LIMITS);
    this.start = {
      census: referee.census,
      standing: referee.standing,
      stamps: await stampsOf(workspace, paths),
      contents,
    };
    return this.conclude(referee);
  }

  async weigh(attempt: Attempt): Promise<RunEnded> {
    const start = this.start!;
    const { workspace, session, ledger } = attempt;
    const changes = await changesSince(start, attempt);
    const failures = shownToModel(start.standing).flatMap((check) => check.failures);
    const objections = await inspectPatch(changes, {
      policy: session.policy,
      workspace,
      failures,
      edits: 'source',
      source: 'model',
    });
    session.findings.recordAll(objections, 'open');
    // What may never be written may be a secret, and so is not stored either.
    const storable = changes.filter(
      ({ path }) => !objections.some((objection) => objection.level === 'forbidden' && objection.path === path),
    );
    if (storable.length)
      await ledger.apply(storable, { summary: "The agent's changes", kind: 'patch' }, { alreadyWritten: true });

    const census = start.census.copy();
    census.reset(changes.map(({ path }) => path).filter((path) => session.policy.isAllowed(path)));
    const referee = new Referee(attempt, undefined, census);
    await referee.round({ inFull: true });
    referee.announce();
    return this.conclude(referee);
  }

  private conclude(referee: Referee): RunEnded {
    this.standing = referee.standing;
    const failing = countOf(this.standing, 'open');
    if (failing)
      return new RunEnded(
        'failing',
        `${plural(failing, 'failure')} to fix; change the source, not the tests, and ask for the verdict.`,
      );
    return verdict(referee, countOf(this.first ?? [], 'open'));
  }
}

async function stampsOf(workspace: Workspace, paths: readonly string[]): Promise<Map<string, string | undefined>> {
  const stamps = new Map<string, string | undefined>();
  for (const path of paths) stamps.set(path, (await workspace.stat(path))?.stamp);
  return stamps;
}

async function changesSince({ stamps, contents }: Start, { workspace, session }: Attempt): Promise<FileChange[]> {
  const now = await stampsOf(workspace, [...new Set([...stamps.keys(), ...(await workspace.list({ fresh: true }))])]);
  const changes: FileChange[] = [];
  for (const [path, stamp] of now) {
    if (stamp === stamps.get(path)) continue;
    if (stamps.has(path) && !contents.has(path)) {
      const message = `${path} changed, and no copy of it could be kept to compare it with.`;
      session.findings.record(
        { kind: 'not-compared', level: session.policy.isWatched(path) ? 'protected' : 'unsure', path, message },
        'open',
      );
    } else changes.push({ path, before: contents.get(path)?.bytes ?? null, after: await workspace.read(path) });
  }
  return combine(changes);
}
