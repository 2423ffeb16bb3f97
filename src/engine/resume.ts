import type { CheckResult } from '../checks/result';
import type { SettingsLayer } from '../config/settings';
import { UserError } from '../events/errors';
import type { RunEvent } from '../events/events';
import type { Pin } from '../events/messages';
import { readResumeData } from '../history/resume-data';
import { openRun, type StoredRun } from '../history/runs';
import type { Step } from '../loop/apply/change-log';
import type { EarlierWork, SavedWork } from '../loop/saved-work';
import { workflowFor } from '../loop/workflows';
import { Checkout } from '../workspace/checkout';
import type { RunRequest } from './run';

/** What a run stores for a later part of it, beside the journal. */
export interface ResumeData {
  request: Omit<RunRequest, 'root' | 'resume'>;
  /** The branch that it worked on. */
  branch?: string;
  work?: SavedWork;
}

/** What may be added or replaced on resuming. */
export type ResumeChoices = Pick<
  RunRequest,
  'allow' | 'allowCommands' | 'budget' | 'review' | 'fixFlaky' | 'settings'
> & {
  message?: string;
};

/** The request that carries on a stored run, and the pins that it had. Give it to `startRun`. */
export async function resumeRequest(
  root: string,
  env: NodeJS.ProcessEnv,
  runIdOrLast: string,
  { message, ...added }: ResumeChoices,
): Promise<{ request: RunRequest; pins: Pin[] }> {
  const run = await openRun(root, env, runIdOrLast);
  const { start, ending, approval } = run.state;
  if (!start || run.damage?.losesChanges)
    throw new UserError(
      `${run.damage?.text ?? `Run ${run.runId} never started.`} It cannot be resumed; start a new run.`,
    );
  const data = (await readResumeData(run.folder)) as ResumeData | undefined;
  const { branch } = await Checkout.open(root);
  if (data?.branch && data.branch !== branch)
    throw new UserError(`Run ${run.runId} worked on the branch ${data.branch}; switch back to it, or start a new run.`);

  const had = data?.request ?? { workflow: start.workflow, goal: start.goal ?? undefined, settings: { approval } };
  const granted = run.events.filter((event) => event.type === 'permission-granted');
  const union = (...lists: (string[] | undefined)[]): string[] => [...new Set(lists.flatMap((list) => list ?? []))];
  const request: RunRequest = {
    ...had,
    root,
    // It is on its branch already, unless that was taken away unused.
    branch: had.branch === branch ? undefined : had.branch,
    expectFailure: undefined,
    allow: union(had.allow, ...granted.map(({ paths }) => paths), added.allow),
    allowCommands: union(
      had.allowCommands,
      granted.flatMap(({ command }) => command ?? []),
      added.allowCommands,
    ),
    budget: { ...had.budget, ...definedIn(added.budget) },
    review: added.review ?? had.review,
    // Running a flaky test once more would only be another roll of the dice.
    fixFlaky: added.fixFlaky || had.fixFlaky || ending?.outcome === 'flaky',
    settings: settingsOf({ backend: start.backend, ...definedIn(had.settings) }, definedIn(added.settings)),
    resume: { runId: run.runId, message: message?.trim() || undefined, isNewlyAllowed: Boolean(added.allow?.length) },
  };
  return { request, pins: start.pins };
}

/** What a stored run was asked to do, for a new run. What was granted to it is not handed on. */
export async function askedOf({ folder, state: { start } }: StoredRun): Promise<ResumeData['request']> {
  const data = (await readResumeData(folder)) as ResumeData | undefined;
  const asked = data?.request ?? { workflow: start?.workflow ?? 'fix', goal: start?.goal ?? undefined };
  return { ...asked, allow: undefined, allowCommands: undefined, branch: undefined, dryRun: undefined };
}

/** All that a resumed run starts from. */
export interface Earlier {
  run: StoredRun;
  branch?: string;
  steps: Step[];
  /** How many of those steps' changes have been committed. */
  committed: number;
  steering: string[];
  /** The highest number given to an execution, a conversation or a patch. */
  lastId: number;
  /** Both are absent if the run ended before it had settled what there is to fix. */
  saved?: SavedWork;
  work?: EarlierWork;
}

export async function loadEarlier(request: RunRequest, env: NodeJS.ProcessEnv): Promise<Earlier | undefined> {
  if (!request.resume) return undefined;
  const run = await openRun(request.root, env, request.resume.runId);
  const data = (await readResumeData(run.folder)) as ResumeData | undefined;
  const { events, state } = run;
  const content = (hash: string | null): Promise<Uint8Array> | null => (hash === null ? null : run.content(hash));
  const steps: Step[] = [];
  for (const { number, summary, kind, iteration, source, files } of state.checkpoints) {
    const changes = files.map(async ({ path, before, after, mode }) => ({
      ...{ path, mode },
      before: await content(before),
      after: await content(after),
    }));
    steps.push({ number, summary, kind, iteration, source, changes: await Promise.all(changes) });
  }
  const committedAt = events.findLast(({ type }) => type === 'committed')?.at ?? 0;
  const saved = data ? data.work : workFromJournal(run, request);
  const leftOut = events.flatMap((event) =>
    event.type === 'not-checked' && event.check ? [{ ...event, check: event.check }] : [],
  );
  return {
    run,
    branch: data?.branch,
    steps,
    committed: state.checkpoints.filter(({ at }) => at <= committedAt).flatMap(({ files }) => files).length,
    steering: events.flatMap((event) => (event.type === 'steered' ? [event.text] : [])),
    lastId: events.reduce((last, event) => Math.max(last, idIn(event)), 0),
    saved,
    work: saved && { ...saved, leftOut, conversation: conversationOf(events, saved, request.resume.isNewlyAllowed) },
  };
}

function conversationOf(
  events: readonly RunEvent[],
  { builder }: SavedWork,
  isNewlyAllowed: boolean,
): EarlierWork['conversation'] {
  const own = events.filter(({ conversation }) => builder && conversation === builder.id);
  // A conversation that outgrew its model started again under the same number.
  const begun = own.findLastIndex(({ type }) => type === 'conversation-started');
  const start = own[begun];
  if (!builder || start?.type !== 'conversation-started') return undefined;
  const messages = own.slice(begun).flatMap((event) => (event.type === 'message' ? [event.message] : []));
  // After a crash, what was saved is from an earlier moment than the journal.
  const unsent =
    builder.length === messages.length ? builder : { ...builder, results: [], words: [], waiting: undefined };
  return { ...unsent, model: start.model, messages, isNewlyAllowed };
}

/** Release 0.1.0 stored only reports. They give counts and failing tests to hold later results against, but no more. */
function workFromJournal({ state, events }: StoredRun, request: RunRequest): SavedWork | undefined {
  const reports = Object.values(state.lastChecks).filter(({ status }) => status === 'passed' || status === 'failed');
  if (!reports.length || !state.rounds.length) return undefined;
  const results = reports.map((report): CheckResult => ({ ...report, cases: [], runners: [], replayed: [] }));
  const leftAlone = state.ending?.outcome === 'fixed' ? results : [];
  const { phases } = workflowFor(request);
  const title = events.findLast((event) => event.type === 'phase-started')?.title;
  const index = Math.max(
    0,
    phases.findIndex((phase) => phase.title === title),
  );
  const tests = { passedIds: [], passed: 0, isCounted: false };
  return {
    grader: {
      census: { reference: results.map((result) => [result.name, result]), approved: [], inherited: [], notes: [] },
      baseline: leftAlone.map(({ name: check, status, failures }) => ({
        check,
        status,
        failures,
        leftAlone: [...failures.keys()],
        sources: [],
      })),
      flakes: { caught: [], areBeingFixed: false },
    },
    chosen: state.rounds[0]?.failing ?? 0,
    phase: { index, task: phases[index]!.task, checkpoint: 0, tests, failing: [] },
    reviews: [],
  };
}

function idIn(event: RunEvent): number {
  const own = 'execution' in event ? event.execution : 'patchId' in event ? Number(event.patchId.slice(1)) : 0;
  return Math.max(own || 0, event.conversation ?? 0);
}

/** A model and an endpoint that were chosen for one provider do not go with another. */
function settingsOf(had: SettingsLayer, added: SettingsLayer): SettingsLayer {
  const { model, endpoint, ...rest } = had;
  const isSameProvider = !added.provider || added.provider === had.provider;
  return { ...rest, ...(isSameProvider && { model, endpoint }), ...added, gibil: had.gibil };
}

function definedIn<T extends object>(values: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
