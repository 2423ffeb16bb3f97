import type { Backend } from '../backends/backend';
import { openBackend } from '../backends/open';
import { staleBuildOutput } from '../checks/build-output';
import { resolveBudget } from '../config/budget';
import { describeLeftOut, type Project } from '../config/project';
import { summarizeChecks } from '../config/project-summary';
import { Reader } from '../context/reader';
import { watchVersions } from '../context/versions';
import { type Emit, scoped } from '../events/events';
import { listOf } from '../events/wording';
import { createPolicy, type Policy } from '../guard/policy';
import type { RunStore } from '../history/store';
import type { Agent } from '../loop/agent/agent';
import type { Step } from '../loop/apply/change-log';
import { Permissions } from '../loop/apply/permissions';
import { Budget } from '../loop/budget';
import { Clock } from '../loop/clock';
import { RunEnded } from '../loop/ending';
import { Findings } from '../loop/findings';
import type { Inbox } from '../loop/inbox';
import { Person } from '../loop/person';
import type { RunParts } from '../loop/run';
import type { SavedWork } from '../loop/saved-work';
import { Backup } from '../loop/verify/backup';
import { Baseline } from '../loop/verify/baseline';
import { CheckOutputs } from '../loop/verify/check-outputs';
import { CommandRunner } from '../loop/verify/command-runner';
import type { FileTracker } from '../loop/verify/file-tracker';
import { Flakes } from '../loop/verify/flakes';
import { ProtectedFiles } from '../loop/verify/protected-files';
import { workflowFor } from '../loop/workflows';
import type { Model } from '../model/model';
import { loadGrammars, loadLikeliestGrammar } from '../syntax/parser';
import { matcher } from '../workspace/globs';
import { createMask, type Mask } from '../workspace/masking';
import { isSecretPath } from '../workspace/secrets';
import type { Workspace } from '../workspace/workspace';
import { createAttempt } from './attempt';
import { hiddenGlobs, openPins } from './pins';
import type { Earlier } from './resume';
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
  earlierSteps: Step[];
  emit: Emit;
  agent: Omit<Agent, 'emit' | 'reader' | 'outputs' | 'background'>;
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
  earlier?: Earlier;
  afterPatch: (summary: string) => Promise<void>;
  save: (work: SavedWork) => Promise<void>;
}

const SHORTEST_PROMPT_MS = 500;

/** Announces the run, and puts together what its attempts share. */
export async function openParts(given: Given): Promise<SharedParts> {
  const { request, host, files, project, store, inbox, controller, backends, earlier } = given;
  const { settings, env, installFolder } = host;
  const { workspace } = files;
  const { signal } = controller;
  const caps = resolveBudget(project, settings, request.budget);
  const { atStart, current: pins } = await openPins(workspace, project, host);
  // Ready by the time that the first checks end. A resumed run compares its earlier changes at once.
  workspace
    .list()
    .then(loadLikeliestGrammar)
    .catch(() => undefined);
  await loadGrammars(earlier?.steps.flatMap(({ changes }) => changes.map(({ path }) => path)) ?? []);
  const past = earlier?.run.state;
  const clock = new Clock(past?.activeMs);
  const person = new Person(host.approver, settings.approval, clock, store.emit, signal);
  const budget = new Budget(
    caps,
    clock,
    person,
    store.emit,
    past && { iterations: past.iterations, costUsd: past.usage.costUsd },
  );
  const findings = new Findings(store.emit, past?.findings);
  const announced = {
    pins: atStart.map(({ path, range }) => ({ path, range })),
    checks: summarizeChecks(project),
    budget: budget.limits,
    approval: settings.approval,
  };
  if (earlier) {
    store.emit({ type: 'run-resumed', ...announced });
    // Those that still hold are found again. One about a change on disk is not, and stays.
    for (const finding of findings.open)
      if (finding.severity === 'blocker' && finding.before === undefined) findings.close(finding, 'cleared');
  } else {
    const { workflow, goal = null } = request;
    store.emit({
      type: 'run-started',
      runId: store.runId,
      root: workspace.root,
      workflow,
      goal,
      title: request.title ?? titleOf(request),
      backend: settings.backend,
      ...announced,
    });
  }
  for (const { problem } of atStart) {
    if (problem) store.emit({ type: 'notice', level: 'warning', text: `A pin is left out: ${problem}` });
  }
  for (const leftOut of project.leftOut ?? []) {
    if (leftOut.isTests)
      findings.record(
        { kind: 'tests-left-out', level: 'warning', path: null, message: describeLeftOut(leftOut) },
        'open',
      );
    store.emit({ type: 'not-checked', what: leftOut.what, reason: leftOut.reason });
  }

  const exclude = [...settings.exclude, ...project.exclude];
  const isExcluded = matcher(exclude);
  const mask = await createMask(workspace, { exclude, env });
  const policy = await createPolicy(workspace, project, { editable: request.editable, exclude });
  const commands = [...settings.allowedCommands, ...(request.allowCommands ?? [])];
  const permissions = new Permissions({ allow: request.allow, commands }, policy, person, store.emit);
  const outputs = new CheckOutputs(project.checks, policy);
  let lastId = earlier?.lastId ?? 0;
  let phase: string | undefined;
  const models = new Map<string | undefined, Promise<Model>>();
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
    ...{
      project,
      settings,
      policy,
      mask,
      store,
      files,
      person,
      budget,
      findings,
      outputs,
      signal,
      nextId,
      permissions,
    },
    ...{ earlier: earlier?.work, earlierSteps: earlier?.steps ?? [], save: given.save },
    limits: describeLimits(project, request),
    hasReader: request.review ?? settings.review,
    areDetected: project.source === 'detected',
    isTest: (path) => policy.isTest(path),
    choices: { ...request, ciLog: request.ciLog && mask(request.ciLog) },
    backup: new Backup(files, store.copies, findings, (path) => isSecretPath(path) || isExcluded(path)),
    protectedFiles: new ProtectedFiles(policy, outputs, person, findings),
    baseline: new Baseline(!workflowFor(request).fixesFailures),
    flakes: new Flakes(project.flaky),
    versions: settings.backend === 'gibil' ? undefined : watchVersions(project.checks, workspace, env),
    agent: {
      ...{ goal: request.goal, actions: project.actions, budget, signal, nextId, pins },
      model(role) {
        const model = (role === 'reviewer' && settings.reviewModel) || settings.model;
        if (!models.has(model)) models.set(model, offTheClock(host.openModel({ ...settings, model })));
        return models.get(model)!;
      },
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

function describeLimits(project: Project, request: RunRequest): string {
  const surfaces = [project.editable, request.editable].flatMap((globs) => (globs?.length ? [globs.join(', ')] : []));
  const kinds = ['tests', 'fixtures', 'manifests', 'tool and CI config', ...project.protected].join(', ');
  const writesTests = workflowFor(request).phases.some(({ edits }) => edits === 'tests');
  const first = `Protected${writesTests ? ', unless your task is to write them' : ''}: ${kinds}.`;
  return [first, ...surfaces.map((globs) => `Edit only within: ${globs}.`)].join(' ');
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
