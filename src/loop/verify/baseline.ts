import { steady } from '../../checks/fingerprint';
import type { CheckResult } from '../../checks/result';
import type { Failure } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import type { Objection } from '../../guard/objection';
import { snapshot } from '../../workspace/snapshot';
import type { Workspace } from '../../workspace/workspace';
import { followDiagnostics } from './follow-diagnostics';

const SOURCE_LIMITS = { files: 20_000, bytes: 64 * 2 ** 20 };
const QUOTED_LENGTH = 120;

/** A result, and a way to its whole output: undefined if that was too long to keep. */
export interface Output {
  result: CheckResult;
  log(): Promise<string | undefined>;
}

interface Recorded {
  status: CheckResult['status'];
  /** The chosen ones too, as they may look just like the others. */
  failures: readonly Failure[];
  leftAlone: ReadonlySet<Failure>;
  /** The files that the diagnostics are in, as they were. */
  sources: Map<string, Uint8Array>;
  /** The output, if a failure that was left alone is known by nothing else. */
  log?: string;
}

export type SavedBaseline = (Omit<Recorded, 'leftAlone' | 'sources'> & {
  check: string;
  /** Indexes of `failures`. */
  leftAlone: number[];
  sources: [path: string, base64: string][];
})[];

/** The failures that were there at the start and are not this run's to fix. They may not grow. */
export class Baseline {
  private readonly byCheck = new Map<string, Recorded>();

  /** With `expectsNewFailures`, as when tests are being written, unread output that differs is a failure to work on. */
  constructor(private readonly expectsNewFailures = false) {}

  save(): SavedBaseline {
    return [...this.byCheck].map(([check, { leftAlone, sources, ...rest }]) => ({
      ...rest,
      check,
      leftAlone: rest.failures.flatMap((failure, index) => (leftAlone.has(failure) ? [index] : [])),
      sources: [...sources].map(([path, bytes]) => [path, Buffer.from(bytes).toString('base64')]),
    }));
  }

  restore(saved: SavedBaseline): void {
    for (const { check, leftAlone, sources, ...rest } of saved) {
      this.byCheck.set(check, {
        ...rest,
        leftAlone: new Set(leftAlone.flatMap((index) => rest.failures[index] ?? [])),
        sources: new Map(sources.map(([path, base64]) => [path, Buffer.from(base64, 'base64')])),
      });
    }
  }

  /** How many failures were left alone at the start. */
  get size(): number {
    return [...this.byCheck.values()].reduce((sum, { leftAlone }) => sum + leftAlone.size, 0);
  }

  async record(output: Output, leftAlone: readonly Failure[], workspace: Workspace): Promise<void> {
    if (!leftAlone.length) return;
    const { name, status, failures } = output.result;
    const paths = leftAlone.flatMap((failure) => (isPlaced(failure) ? [failure.file] : []));
    this.byCheck.set(name, {
      status,
      failures,
      leftAlone: new Set(leftAlone),
      sources: new Map(
        [...(await snapshot(workspace, paths, SOURCE_LIMITS))].map(([path, { bytes }]) => [path, bytes]),
      ),
      log: leftAlone.some(isUnread) ? await output.log() : undefined,
    });
  }

  /** Those of a result's failures that are the baseline's, and why that is not certain, if it is not. */
  async match(output: Output, workspace: Workspace): Promise<{ known: Set<Failure>; doubts: Objection[] }> {
    const { name, status, failures } = output.result;
    const recorded = this.byCheck.get(name);
    const known = new Set<Failure>();
    if (!recorded) return { known, doubts: [] };

    const sourceOf = (failure: Failure): string =>
      isPlaced(failure) && recorded.sources.has(failure.file) ? failure.file : '';
    const earlier = groupBy(recorded.failures, sourceOf);
    for (const [path, now] of groupBy(failures, sourceOf)) {
      const old = earlier.get(path) ?? [];
      const source = recorded.sources.get(path);
      const matched = source
        ? followDiagnostics(old, now, { path, before: source, after: await workspace.read(path) }, recorded.leftAlone)
        : matchById(
            old.filter((failure) => recorded.leftAlone.has(failure)),
            now,
          );
      for (const failure of matched) known.add(failure);
    }

    const unread = [...known].filter(isUnread);
    const difference = unread.length ? differenceIn(recorded.log, await output.log()) : undefined;
    if (status !== recorded.status || (difference && this.expectsNewFailures)) {
      for (const failure of unread) known.delete(failure);
      return { known, doubts: [] };
    }
    const message = `"${name}" failed at the start and its failures cannot be told apart, and ${difference}.`;
    return { known, doubts: difference ? [{ kind: 'not-compared', level: 'warning', path: null, message }] : [] };
  }
}

const isUnread = ({ kind }: Failure): boolean => kind === 'output';

function isPlaced(failure: Failure): failure is Failure & { file: string } {
  return failure.kind === 'diagnostic' && failure.file !== undefined && failure.line !== undefined;
}

/** Counted, so that one more of the same is a new failure. */
function matchById(old: readonly Failure[], now: readonly Failure[]): Failure[] {
  const left = groupBy(old, ({ id }) => id);
  return now.filter(({ id }) => left.get(id)?.pop());
}

/** Why the later output may hold a new failure. Durations, line numbers and the like make no line new. */
function differenceIn(earlier: string | undefined, later: string | undefined): string | undefined {
  if (earlier === undefined || later === undefined) return 'its output is too long to compare';
  const left = groupBy(earlier.split('\n'), steady);
  const fresh = later.split('\n').find((line) => line.trim() && left.get(steady(line))?.pop() === undefined);
  return fresh && `its output has a new line: "${fresh.trim().slice(0, QUOTED_LENGTH)}"`;
}
