import type { Backend } from '../backends/backend';
import { openBackend } from '../backends/open';
import { staleBuildOutput } from '../checks/build-output';
import { resolveBudget } from '../config/budget';
import { describeLeftOut, type Project } from '../config/project';
import { summarizeChecks } from '../config/project-summary';
import { Reader } from '../context/reader';
import { type Emit, scoped } from '../events/events';
import { listOf } from '../events/wording';
import { createPolicy, type Policy } from '../guard/policy';
import type { RunStore } from '../history/store';
import type { Agent } from '../loop/agent/conversation';
import { Budget } from '../loop/budget';
import { Clock } from '../loop/clock';
import { RunEnded } from '../loop/ending';
import { Findings } from '../loop/findings';
import type { Inbox } from '../loop/inbox';
import { Person } from '../loop/person';
import type { RunParts } from '../loop/run';
import { Backup } from '../loop/verify/backup';
import { Baseline } from '../loop/verify/baseline';
import { CheckOutputs } from '../loop/verify/check-outputs';
import { CommandRunner } from '../loop/verify/command-runner';
import type { FileTracker } from '../loop/verify/file-tracker';
import { Flakes } from '../loop/verify/flakes';
import { ProtectedFiles } from '../loop/verify/protected-files';
import { workflowFor } from '../loop/workflows';
import type { Model } from '../model/model';
import { matcher } from '../workspace/globs';
import { createMask, type Mask } from '../workspace/masking';
import { isSecretPath } from '../workspace/secrets';
import type { Workspace } from '../workspace/workspace';
import { createAttempt } from './attempt';
import { hiddenGlobs, openPins } from './pins';
import type { RunHost, RunRequest } from './run';

/** All that the attempts of one run share. It is for wiring only: no part of the loop is handed the whole. */
export interface SharedParts extends Omit<RunParts, 'openBackend' | 'isProtected' | 'baseline'> {
  project: Project;
  policy: Policy;
  mask: Mask;
  store: RunStore;
  budget: Budget;
  outputs: CheckOutputs;
  backup: Backup;
  protectedFiles: ProtectedFiles;
  baseline: Baseline;
  flakes: Flakes;
  emit: Emit;
  agent: Omit<Agent, 'emit' | 'reader'>;
  host: {
    isOnlyWriter: boolean;
    beforeChecks: () => Promise<void>;
    beforeWrite: (paths: string[]) => Promise<void>;
    afterPatch: (summary: string) => Promise<void>;
  };
  /** Numbers for executions, conversations and patches, unique in the run. */
  nextId: () => number;
  isProtected: (path: string) => boolean;
  openBackend(attempt?: number): Promise<Backend>;
  commandsOn(backend: Backend, emit: Emit): CommandRunner;
  reader(workspace: Workspace, signaturesOnly?: boolean): Reader;
}

export interface Given {
  request: RunRequest;
  host: RunHost;
  files: FileTracker;
  project: Project;
  store: RunStore;
  inbox: Inbox;
  controller: AbortController;
  /** Every backend that is opened is added here, for the caller to dispose. */
  backends: Backend[];
  afterPatch: (summary: string) => Promise<void>;
}

const SHORTEST_PROMPT_MS = 500;

/** Announces the run, and puts together what its attempts share. */
export async function openParts(given: Given): Promise<SharedParts> {
  const { request, host, files, project, store, inbox, controller, backends } = given;
  const { settings, env, installFolder } = host;
  const { workspace } = files;
  const { signal } = controller;
  const caps = resolveBudget(project, settings, request.budget);
  const { atStart, current: pins } = await openPins(workspace, project, host);
  const clock = new Clock();
  store.emit({
    type: 'run-started',
    runId: store.runId,
    root: workspace.root,
    workflow: request.workflow,
    goal: request.goal ?? null,
    title: request.title ?? titleOf(request),
    pins: atStart.map(({ path, range }) => ({ path, range })),
    checks: summarizeChecks(project),
    budget: caps,
    backend: settings.backend,
    approval: settings.approval,
  });
  for (const { problem } of atStart) {
    if (problem) store.emit({ type: 'notice', level: 'warning', text: `A pin is left out: ${problem}` });
  }

  const exclude = [...settings.exclude, ...project.exclude];
  const isExcluded = matcher(exclude);
  const mask = await createMask(workspace, { exclude, env });
  const policy = await createPolicy(workspace, project, { editable: request.editable, allow: request.allow, exclude });
  const person = new Person(host.approver, settings.approval, clock, store.emit, signal);
  const budget = new Budget(caps, clock, person, store.emit);
  const findings = new Findings(store.emit);
  for (const leftOut of project.leftOut ?? []) {
    const message = describeLeftOut(leftOut);
    if (leftOut.isTests) findings.record({ kind: 'tests-left-out', level: 'warning', path: null, message }, 'open');
    store.emit({ type: 'notice', level: 'warning', text: message });
  }
  const outputs = new CheckOutputs(project.checks, policy);
  let lastId = 0;
  let phase: string | undefined;
  let model: Promise<Model> | undefined;
  let consent: Promise<boolean> | undefined;
  const nextId = (): number => ++lastId;

  /** For a call of the host's that may put a prompt to the user. */
  async function offTheClock<T>(waiting: Promise<T>): Promise<T> {
    if (!host.approver) return unlessAborted(waiting, signal);
    const since = Date.now();
    const answer = await clock.stoppedDuring(() => unlessAborted(waiting, signal));
    const ms = Date.now() - since;
    if (ms >= SHORTEST_PROMPT_MS) store.emit({ type: 'waited', ms });
    return answer;
  }

  async function askForMachine(): Promise<boolean> {
    const agreed = await offTheClock(host.consentToMachine?.() ?? Promise.resolve(true));
    const next = 'to go on without one, choose another place for the checks to run';
    if (!agreed) controller.abort(new RunEnded('cancelled', `No VM was created; ${next}.`));
    return agreed;
  }

  const parts: SharedParts = {
    ...{ project, settings, policy, mask, store, files, person, budget, findings, outputs, signal, nextId },
    choices: { ...request, ciLog: request.ciLog && mask(request.ciLog) },
    backup: new Backup(files, store.copies, findings, (path) => isSecretPath(path) || isExcluded(path)),
    protectedFiles: new ProtectedFiles(policy, outputs, person, findings),
    baseline: new Baseline(!workflowFor(request).fixesFailures),
    flakes: new Flakes(project.flaky),
    agent: {
      ...{ goal: request.goal, actions: project.actions, budget, signal, nextId, pins },
      model: () => (model ??= offTheClock(host.openModel())),
      steering: () => inbox.steering,
    },
    host: {
      isOnlyWriter: host.isOnlyWriter ?? false,
      beforeChecks: () => offTheClock(host.beforeChecks?.() ?? Promise.resolve()),
      beforeWrite: (paths) => offTheClock(host.beforeWrite?.(paths) ?? Promise.resolve()),
      afterPatch: given.afterPatch,
    },
    emit: (event) => store.emit({ phase, ...event }),
    enterPhase: (name) => void (phase = name),
    abort: (reason) => controller.abort(reason),
    isProtected: (path) => policy.isWatched(path),
    staleBuildOutput: (changed) =>
      staleBuildOutput(workspace, project, [...new Set([...changed, ...parts.backup.uncommitted])]),
    branch: (attempt, number, backend) => createAttempt(parts, backend, { attempt, number }),
    commandsOn: (backend, emit) =>
      new CommandRunner({
        ...{ backend, emit, mask, inbox, nextId, isAttended: person.present },
        openLog: (execution) => store.openLog(execution),
      }),
    reader: (seen, signaturesOnly) =>
      new Reader(seen, {
        ...{ hidden: hiddenGlobs(project, settings), mask, env },
        signaturesOnly: signaturesOnly ? (path) => !policy.isTest(path) : undefined,
      }),
    async openBackend(attempt) {
      const emit = scoped(store.emit, { attempt });
      const backend: Backend = await openBackend({
        ...{ workspace, project, settings, env, emit, installFolder, minutes: caps.minutes },
        isSpare: attempt !== undefined,
        runSetup: (line, stop) =>
          parts.commandsOn(backend, emit).plain({ name: 'setup', line, cwd: '.', env: {} }, workspace, stop),
        consent: () => (consent ??= askForMachine()),
      });
      backends.push(backend);
      return backend;
    },
  };
  if (request.fixFlaky) parts.flakes.fixThem();
  return parts;
}

function titleOf({ workflow, only = [], checks = [] }: RunRequest): string | undefined {
  const scope = [...only, ...checks];
  return workflow === 'fix' && scope.length ? `Fix ${listOf(scope)}` : undefined;
}

/** Stop must not wait for a prompt of the host's that nobody answers. */
function unlessAborted<T>(waiting: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    waiting.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
