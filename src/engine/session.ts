import type { Backend } from '../backends/backend';
import { openBackend } from '../backends/open';
import { resolveBudget } from '../config/budget';
import type { Project } from '../config/project';
import { summarizeChecks } from '../config/project-summary';
import { Reader } from '../context/reader';
import { scoped } from '../events/events';
import { createPolicy } from '../guard/policy';
import type { RunStore } from '../history/store';
import { Meter } from '../loop/budget';
import { Commands } from '../loop/commands';
import { Findings } from '../loop/findings';
import type { Inbox } from '../loop/inbox';
import { Person } from '../loop/person';
import type { Session } from '../loop/session';
import type { Model } from '../model/model';
import { createMask } from '../workspace/masking';
import type { Workspace } from '../workspace/workspace';
import { hiddenGlobs } from './pins';
import type { RunHost, RunRequest } from './run';

export interface SessionParts {
  request: RunRequest;
  host: RunHost;
  workspace: Workspace;
  project: Project;
  store: RunStore;
  inbox: Inbox;
  controller: AbortController;
  /** Every backend that is opened is added here, for the caller to dispose. */
  backends: Backend[];
  afterIteration(summary: string): Promise<void>;
}

const SHORTEST_PROMPT_MS = 500;

/** Announces the run, and puts together what its parts share. */
export async function openSession(parts: SessionParts): Promise<Session> {
  const { request, host, workspace, project, store, inbox, controller, backends } = parts;
  const { settings, env, installFolder } = host;
  const budget = resolveBudget(project, settings, request.budget);
  const pins = (): ReturnType<Session['pins']> => [...project.pinned, ...host.pins()];
  store.emit({
    type: 'run-started',
    runId: store.runId,
    root: workspace.root,
    workflow: request.workflow,
    goal: request.goal ?? null,
    pins: pins(),
    checks: summarizeChecks(project),
    budget,
    backend: settings.backend,
    approval: settings.approval,
  });
  for (const { what, reason } of project.leftOut ?? []) {
    const text = `This run leaves out ${what}. ${reason}`;
    store.emit({ type: 'notice', level: 'warning', text });
  }

  const exclude = [...settings.exclude, ...project.exclude];
  const mask = await createMask(workspace, { exclude, env });
  const policy = await createPolicy(workspace, project, { editable: request.editable, allow: request.allow, exclude });
  const person = new Person(host.approver, settings.approval, store.emit, controller.signal);
  let lastId = 0;
  let model: Promise<Model> | undefined;
  let consent: Promise<boolean> | undefined;

  /** For a call of the host's that may put a prompt to the user. */
  async function offTheClock<T>(waiting: Promise<T>): Promise<T> {
    const since = Date.now();
    const answer = await unlessAborted(waiting, controller.signal);
    const ms = Date.now() - since;
    if (host.approver && ms >= SHORTEST_PROMPT_MS) store.emit({ type: 'waited', ms });
    return answer;
  }

  const session: Session = {
    choices: { ...request, ciLog: request.ciLog && mask(request.ciLog) },
    project,
    settings,
    env,
    installFolder,
    policy,
    mask,
    store,
    person,
    inbox,
    meter: new Meter(budget, store, person),
    findings: new Findings(store.emit),
    signal: controller.signal,
    abort: (reason) => controller.abort(reason),
    nextId: () => ++lastId,
    model: () => (model ??= offTheClock(host.openModel())),
    pins,
    reader: (files, signaturesOnly) =>
      new Reader(files, {
        hidden: hiddenGlobs(project, settings),
        mask,
        env,
        signaturesOnly: signaturesOnly ? (path) => !policy.isTest(path) : undefined,
      }),
    async openBackend(attempt) {
      const emit = scoped(store.emit, { attempt });
      const backend: Backend = await openBackend({
        workspace,
        project,
        settings,
        env,
        emit,
        installFolder,
        minutes: budget.minutes,
        runSetup: (line, signal) =>
          new Commands(session, backend, emit).plain({ name: 'setup', line, cwd: '.', env: {} }, workspace, signal),
        consent: () => (consent ??= offTheClock(host.consentToMachine?.() ?? Promise.resolve(true))),
      });
      backends.push(backend);
      return backend;
    },
    beforeChecks: () => offTheClock(host.beforeChecks?.() ?? Promise.resolve()),
    beforeWrite: (paths) => offTheClock(host.beforeWrite?.(paths) ?? Promise.resolve()),
    afterIteration: (summary) => parts.afterIteration(summary),
  };
  return session;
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
