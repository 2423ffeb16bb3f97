import type { Backend } from '../backends/backend';
import { coveragePaths, uncoveredLines } from '../checks/coverage';
import { messageOf, UserError } from '../events/errors';
import type { Ending, RunEvent } from '../events/events';
import { foldRun, type RunState } from '../events/run-state';
import { sensitivePaths } from '../guard/sensitive';
import { RunStore } from '../history/store';
import { Attempt } from '../loop/attempt';
import { RunEnded } from '../loop/ending';
import { Inbox } from '../loop/inbox';
import { runWorkflow } from '../loop/run-workflow';
import { diffOf } from '../patch/unified';
import { Committer } from '../publish/commits';
import { repositoryPatch } from '../publish/repository-patch';
import { openWorkspace } from '../workspace/disk';
import type { Run, RunHost, RunRequest } from './run';
import { openSession } from './session';
import { validate } from './validate';

/** What a run does once it is put together. `onBranch` names the attempt whose changes are the run's result. */
type Work = (attempt: Attempt, onBranch: (attempt: Attempt) => void) => Promise<RunEnded>;

const NO_CHANGES = { needsReview: [], uncovered: [], diff: [] };

export function startRun(request: RunRequest, host: RunHost, work: Work = runWorkflow): Run {
  const controller = new AbortController();
  const inbox = new Inbox();
  const backends: Backend[] = [];
  let store: RunStore | undefined;
  let attempt: Attempt | undefined;
  let committer: Committer | undefined;

  async function conduct(): Promise<{ ended: RunEnded; uncovered?: Ending['uncovered'] }> {
    const workspace = await openWorkspace(request.root);
    const project = await host.loadProject();
    await validate(request, project, host);
    committer = await Committer.open(workspace.root, request, host.env);
    const { emit } = (store = await RunStore.create(workspace, host.env, (event) => host.onEvent(event)));
    const commit = async (subject: string): Promise<void> =>
      committer?.commit(attempt?.ledger.all ?? [], subject, emit);
    const afterIteration = async (summary: string): Promise<void> =>
      request.commit === 'each' ? commit(summary) : undefined;

    const session = await openSession({
      request,
      host,
      workspace,
      project,
      store,
      inbox,
      controller,
      backends,
      afterIteration,
    });
    await committer?.switchBranch();
    attempt = new Attempt(session, workspace, await session.openBackend());
    await attempt.sync();
    const oldCoverage = await attempt.backend.hash(coveragePaths(project.checks));
    const ended = await work(attempt, (branch) => (attempt = branch));
    if (ended.outcome !== 'green' && ended.outcome !== 'fixed') return { ended };
    if (request.commit) await commit(attempt.ledger.lastSummary);
    return {
      ended: committer?.trouble ? new RunEnded(ended.outcome, `${ended.message} ${committer.trouble}`) : ended,
      uncovered: await uncoveredLines(project.checks, attempt.ledger.net(), attempt.backend, oldCoverage),
    };
  }

  async function finish(): Promise<RunState> {
    const { ended, uncovered = [] } = await conduct().catch((error: unknown) => ({
      ended: endingFor(controller.signal.aborted ? controller.signal.reason : error),
      uncovered: undefined,
    }));
    // Whatever still runs beside the loop, such as a rerun or another candidate, ends with it.
    controller.abort(ended);
    await Promise.all(backends.map((backend) => backend.dispose()));
    const { outcome, message: reason, bestCheckpoint } = ended;
    if ((outcome === 'error' || outcome === 'cancelled') && !attempt?.ledger.mark.steps)
      await committer?.dropUnusedBranch().catch(() => undefined);
    const ending: Ending = {
      outcome,
      reason,
      bestCheckpoint,
      ...(attempt ? await changesOf(attempt, outcome) : NO_CHANGES),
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
    steer(text) {
      inbox.steering.push(text);
      if (!controller.signal.aborted) store?.emit({ type: 'steered', text });
    },
    noteSave: (path) => void inbox.saves.push(path),
    write: (data) => inbox.write(data),
    resize: (columns, rows) => inbox.resize(columns, rows),
  };
}

function endingFor(error: unknown): RunEnded {
  if (error instanceof RunEnded) return error;
  if (error instanceof UserError) return new RunEnded('error', error.message);
  return new RunEnded(
    'error',
    `Something unexpected went wrong: ${messageOf(error)}; run again, and report it if it comes back.`,
  );
}

async function changesOf(
  { ledger, session, tentative, workspace }: Attempt,
  outcome: Ending['outcome'],
): Promise<Pick<Ending, 'diff' | 'needsReview' | 'patch'>> {
  const changes = tentative && outcome !== 'proposed' ? [] : ledger.net();
  return {
    diff: changes.map(diffOf).map((diff) => ({ ...diff, text: session.mask(diff.text) })),
    needsReview: sensitivePaths(
      changes.map(({ path }) => path),
      session.project,
    ),
    patch: outcome === 'proposed' ? await repositoryPatch(workspace.root, changes) : undefined,
  };
}
