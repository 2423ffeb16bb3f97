import type { Backend, CommandResult } from '../backends/backend';
import type { CheckResult } from '../checks/result';
import { type Execution, runCheck, runPlain } from '../checks/run-check';
import type { Check } from '../config/project';
import type { CheckPurpose, CheckReport } from '../events/checks';
import type { Emit } from '../events/events';
import type { Workspace } from '../workspace/workspace';
import type { Session } from './session';

export interface PlainCommand {
  name: string;
  line: string;
  cwd: string;
  env: Record<string, string>;
}

interface CheckRun extends Partial<Pick<Execution, 'signal' | 'onLog'>> {
  workspace: Workspace;
  purpose: CheckPurpose;
  line?: string;
  /** An earlier full result, which gives the timeout and the progress shown. */
  usual?: CheckResult;
}

export type PlainResult = CommandResult & { excerpt: string };

const DEFAULT_TIMEOUT_MS = 20 * 60_000;
const SHORTEST_DERIVED_TIMEOUT_MS = 2 * 60_000;
const TIMEOUT_FACTOR = 3;
/** A quick suite with nothing to build cannot have a slow rebuild ahead of it, so an endless loop is seen sooner. */
const QUICK = { belowMs: 3000, timeoutMs: 30_000, runners: /^(?:node:test|tap|jest|vitest|mocha|pytest|unittest)$/ };
const END_OF_INPUT = '\x04';

/** Runs checks and other commands on one backend, with their events and logs. */
export class Commands {
  private sideWork?: () => unknown;

  constructor(
    private readonly session: Pick<Session, 'store' | 'mask' | 'person' | 'inbox' | 'signal' | 'nextId'>,
    readonly backend: Backend,
    private readonly emit: Emit,
  ) {}

  /** Starts `work` once the next command is under way, so as not to hold that up. */
  duringNext(work: () => unknown): void {
    this.sideWork = work;
  }

  async check(check: Check, how: CheckRun): Promise<CheckResult> {
    const { workspace, purpose, line, usual, signal = this.session.signal, onLog } = how;
    const execution = this.session.nextId();
    const expectedMs = line ? undefined : usual?.durationMs;
    this.emit({
      type: 'check-started',
      execution,
      name: check.name,
      command: line ?? check.command,
      purpose,
      expectedMs,
    });
    const timeoutMs = timeoutFor(check, usual);
    const result = await this.execute(execution, { workspace, signal, timeoutMs, onLog }, (io) =>
      runCheck(check, io, line),
    );
    this.emit({ type: 'check-finished', execution, purpose, report: reportOf(result) });
    signal.throwIfAborted();
    return result;
  }

  async plain(command: PlainCommand, workspace: Workspace, signal = this.session.signal): Promise<PlainResult> {
    const execution = this.session.nextId();
    this.emit({ type: 'command-started', execution, name: command.name, command: command.line });
    const limits = { workspace, signal, timeoutMs: DEFAULT_TIMEOUT_MS };
    const result = await this.execute(execution, limits, (io) => runPlain(command, io));
    this.emit({ type: 'command-finished', execution, status: result.status, exitCode: result.exitCode });
    signal.throwIfAborted();
    return result;
  }

  private async execute<T>(
    execution: number,
    limits: Pick<Execution, 'workspace' | 'signal' | 'timeoutMs'> & Pick<CheckRun, 'onLog'>,
    run: (io: Execution) => Promise<T>,
  ): Promise<T> {
    const { store, mask, person, inbox } = this.session;
    const log = store.openLog(execution);
    try {
      return await run({
        ...limits,
        backend: this.backend,
        mask,
        onOutput: (data) => this.emit({ type: 'output', execution, data }),
        onLog: (text) => {
          log.write(text);
          limits.onLog?.(text);
        },
        onPrompt: (prompt) => {
          this.emit({ type: 'input-wanted', execution, prompt });
          // As in a CI job, where the input is empty. It does nothing to a command that was not reading after all.
          if (prompt !== null && !person.present) inbox.write(END_OF_INPUT);
        },
        onTerminal: (terminal) => {
          inbox.attach(terminal);
          this.sideWork?.();
          this.sideWork = undefined;
        },
      });
    } finally {
      inbox.attach(undefined);
      log.close();
    }
  }
}

function timeoutFor(check: Check, usual: CheckResult | undefined): number {
  if (check.timeoutSeconds) return check.timeoutSeconds * 1000;
  // A run that stopped at a compile error says nothing of how long the suite takes.
  const ranThrough =
    usual?.status === 'passed' || (usual?.status === 'failed' && usual.failures.every(({ kind }) => kind === 'test'));
  if (!ranThrough) return DEFAULT_TIMEOUT_MS;
  const { durationMs, runners, replayed } = usual;
  const buildsNothing = runners.length > 0 && runners.every((name) => QUICK.runners.test(name)) && !replayed.length;
  if (buildsNothing && durationMs < QUICK.belowMs) return QUICK.timeoutMs;
  return Math.max(SHORTEST_DERIVED_TIMEOUT_MS, durationMs * TIMEOUT_FACTOR);
}

function reportOf({
  name,
  kind,
  command,
  status,
  exitCode,
  durationMs,
  tests,
  failures,
  excerpt,
}: CheckResult): CheckReport {
  return { name, kind, command, status, exitCode, durationMs, tests, failures, excerpt };
}
