import { setTimeout as sleep } from 'node:timers/promises';
import type { Backend } from '../backends/backend';
import { coveragePaths, uncoveredLines } from '../checks/coverage';
import { messageOf, UserError } from '../events/errors';
import type { Ending, RunEvent } from '../events/events';
import { foldRun, type RunState } from '../events/run-state';
import { sensitivePaths } from '../guard/sensitive';
import { RunStore } from '../history/store';
import type { Attempt } from '../loop/attempt';
import { RunEnded } from '../loop/ending';
import { Inbox } from '../loop/inbox';
import { runWorkflow } from '../loop/run';
import type { SavedWork } from '../loop/saved-work';
import { FileTracker } from '../loop/verify/file-tracker';
import { preloadModel } from '../model/open';
import { diffsOf } from '../patch/unified';
import { Committer } from '../publish/commits';
import { repositoryPatch } from '../publish/repository-patch';
import { openWorkspace } from '../workspace/disk';
import { createAttempt } from './attempt';
import { openParts, type SharedParts } from './parts';
import { loadEarlier, type ResumeData } from './resume';
import type { Run, RunHost, RunRequest } from './run';
import { validate } from './validate';

/** What a run does once it is put together. `onBranch` names the attempt whose changes are the run's result. */
type Work = (attempt: Attempt, parts: SharedParts, onBranch: (attempt: Attempt) => void) => Promise<RunEnded>;

/** Long enough for the first check to get under way. */
const PRELOAD_DELAY_MS = 30;
const NO_CHANGES = { needsReview: [], uncovered: [], diff: [] };

export function startRun(request: RunRequest, host: RunHost, work: Work = runWorkflow): Run {
  const controller = new AbortController();
  const inbox = new Inbox();
  const backends: Backend[] = [];
  let store: RunStore | undefined;
  let files: FileTracker | undefined;
  let parts: SharedParts | undefined;
  let attempt: Attempt | undefined;
  let committer: Committer | undefined;
  let saved: SavedWork | undefined;
  let branch: string | undefined;
  let preloading: Promise<void> | undefined;

  async function conduct(): Promise<{ ended: RunEnded; uncovered?: Ending['uncovered'] }> {
    const disk = await openWorkspace(request.root);
    const { workspace } = (files = new FileTracker(disk));
    const project = await host.loadProject(disk);
    await validate(request, project, host);
    committer = await Committer.open(workspace.root, request, host.env);
    store = await RunStore.create(workspace, host.env, onEvent, request.resume?.runId);
    const earlier = await loadEarlier(request, host.env);
    [saved, branch] = [earlier?.saved, earlier?.branch];
    committer?.skip(earlier?.committed ?? 0);
    const afterPatch = async (summary: string): Promise<void> =>
      request.commit === 'each' ? commit(summary) : undefined;
    parts = await openParts({
      request,
      host,
      files,
      project,
      store,
      inbox,
      controller,
      backends,
      earlier,
      afterPatch,
      save,
    });
    inbox.recall(earlier?.steering ?? []);
    if (request.resume?.message) steer(request.resume.message);
    await committer?.switchBranch();
    attempt = createAttempt(parts, await parts.openBackend());

    await parts.host.beforeChecks();
    await Promise.all([
      files.start(parts.isProtected, store.copies.indexFile),
      attempt.backend.ownCopy || parts.backup.start(),
    ]);
    branch = files.branch;
    await save();
    await attempt.backend.sync(workspace, controller.signal);
    const oldCoverage = await attempt.backend.hash(coveragePaths(project.checks));
    const ended = await work(attempt, parts, (tentative) => (attempt = tentative));
    if (ended.outcome !== 'green' && ended.outcome !== 'fixed') return { ended };
    if (request.commit) await commit(attempt.changes.lastSummary);
    return {
      ended: committer?.trouble ? ended.with({}, committer.trouble) : ended,
      uncovered: await uncoveredLines(project.checks, attempt.changes.net(), attempt.backend, oldCoverage),
    };
  }

  function onEvent(event: RunEvent): void {
    host.onEvent(event);
    // The model's library loads while the run can only wait for its first check. A fault is left for its first use.
    if (event.type === 'check-started')
      preloading ??= sleep(PRELOAD_DELAY_MS)
        .then(() => preloadModel(host.settings))
        .catch(() => undefined);
  }

  function steer(text: string): void {
    inbox.steer(text);
    if (!controller.signal.aborted) store?.emit({ type: 'steered', text });
  }

  async function save(latest = saved): Promise<void> {
    saved = latest;
    const stored = { ...request, root: undefined, resume: undefined, ciLog: parts?.choices.ciLog };
    await store?.saveForResume({
      request: stored,
      branch,
      work: saved,
    } satisfies ResumeData);
  }

  async function commit(subject: string): Promise<void> {
    const moved = await files?.endingIfMoved();
    if (moved) throw moved;
    if (attempt && store) await committer?.commit(attempt.changes.all, subject, store.emit);
  }

  async function finish(): Promise<RunState> {
    const { ended, uncovered = [] } = await conduct().catch(async (error: unknown) => ({
      // Whatever went wrong once the folder or the branch had moved, that is its cause.
      ended: (await files?.endingIfMoved()) ?? endingFor(controller.signal.aborted ? controller.signal.reason : error),
      uncovered: undefined,
    }));
    // Whatever still runs beside the loop, such as a rerun or another candidate, ends with it.
    controller.abort(ended);
    await Promise.all(backends.map((backend) => backend.dispose()));
    const wanted = ['green', 'fixed'].includes(ended.outcome) ? [] : (parts?.permissions.wanted ?? []);
    const allow = [...new Set([...(ended.details.next?.allow ?? []), ...wanted])];
    const { outcome, message: reason, details } = allow.length ? ended.with({ next: { allow } }) : ended;
    const isUnused = (outcome === 'error' || outcome === 'cancelled') && !attempt?.changes.mark.steps;
    if (isUnused && (await committer?.dropUnusedBranch().catch(() => false))) branch = undefined;
    if (parts) await save();
    const ending: Ending = {
      outcome,
      reason,
      ...details,
      ...(attempt && parts ? await changesOf(attempt, parts, outcome) : NO_CHANGES),
      uncovered,
    };
    try {
      if (store) {
        store.emit({ type: 'run-finished', ...ending });
        return store.state;
      }
    } catch (error) {
      Object.assign(ending, { outcome: 'error', reason: endingFor(error).message });
    } finally {
      await store?.close().catch(() => undefined);
    }
    const event: RunEvent = { type: 'run-finished', at: Date.now(), ...ending };
    host.onEvent(event);
    return foldRun([event]);
  }

  return {
    finished: finish(),
    stop: () =>
      controller.abort(
        new RunEnded('cancelled', 'The run was stopped; approved patches stay, and any checkpoint can be restored.'),
      ),
    steer,
    noteSave: (path) => files?.noteSave(path),
    write: (data) => inbox.write(data),
    resize: (columns, rows) => inbox.resize(columns, rows),
  };
}

function endingFor(error: unknown): RunEnded {
  if (error instanceof RunEnded) return error;
  if (error instanceof UserError) return new RunEnded('error', error.message);
  return new RunEnded(
    'error',
    `Something unexpected went wrong: ${messageOf(error)}; carry on, and report it if it comes back.`,
  );
}

async function changesOf(
  { changes: log, isTentative, workspace }: Attempt,
  { mask, project, policy }: SharedParts,
  outcome: Ending['outcome'],
): Promise<Pick<Ending, 'diff' | 'needsReview' | 'patch'>> {
  const changes = isTentative && outcome !== 'proposed' ? [] : log.net();
  return {
    diff: diffsOf(changes).map((diff) => ({
      ...diff,
      text: mask(diff.text),
      isTest: policy.isTest(diff.path) || undefined,
    })),
    needsReview: sensitivePaths(
      changes.map(({ path }) => path),
      project,
    ),
    patch: outcome === 'proposed' ? await repositoryPatch(workspace.root, changes) : undefined,
  };
}
