import type { Backend, CommandResult } from '../../backends/backend';
import type { CheckResult } from '../../checks/result';
import { type Execution, runCheck, runPlain } from '../../checks/run-check';
import { DEFAULT_TIMEOUT_MS, timeoutFor } from '../../checks/timeout';
import type { Check } from '../../config/project';
import type { CheckPurpose, CheckReport } from '../../events/checks';
import type { Emit } from '../../events/events';
import type { Log } from '../../history/log';
import type { Mask } from '../../workspace/masking';
import type { Workspace } from '../../workspace/workspace';
import type { Inbox } from '../inbox';

export interface PlainCommand {
  name: string;
  line: string;
  cwd: string;
  env: Record<string, string>;
}

export type PlainResult = CommandResult & { excerpt: string };

export interface CheckRequest {
  workspace: Workspace;
  purpose: CheckPurpose;
  /** In place of the check's command, for a focused run. */
  line?: string;
  /** An earlier full result, which gives the timeout and the progress shown. */
  usual?: CheckResult;
  /** Its process has started. */
  onRunning?: () => void;
}

interface Needs {
  backend: Backend;
  emit: Emit;
  mask: Mask;
  inbox: Inbox;
  isAttended: boolean;
  nextId(): number;
  openLog(execution: number): Log;
}

const MOST_FAILURES_REPORTED = 10_000;
const END_OF_INPUT = '\x04';

/** Runs checks and other commands on one backend, with their events and logs. */
export class CommandRunner {
  constructor(private readonly needs: Needs) {}

  async check(
    check: Check,
    { workspace, purpose, line, usual, onRunning }: CheckRequest,
    signal: AbortSignal,
  ): Promise<{ result: CheckResult; execution: number }> {
    const { emit } = this.needs;
    const execution = this.needs.nextId();
    const expectedMs = line ? undefined : usual?.durationMs;
    emit({ type: 'check-started', execution, name: check.name, command: line ?? check.command, purpose, expectedMs });
    const limits = { workspace, signal, timeoutMs: timeoutFor(check, usual) };
    const result = await this.execute(execution, limits, (io) => {
      const onTerminal: Execution['onTerminal'] = (terminal) => {
        io.onTerminal?.(terminal);
        onRunning?.();
      };
      return runCheck(check, { ...io, onTerminal }, line);
    });
    emit({ type: 'check-finished', execution, purpose, report: reportOf(result) });
    signal.throwIfAborted();
    return { result, execution };
  }

  async plain(command: PlainCommand, workspace: Workspace, signal: AbortSignal): Promise<PlainResult> {
    const { emit } = this.needs;
    const execution = this.needs.nextId();
    emit({ type: 'command-started', execution, name: command.name, command: command.line });
    const limits = { workspace, signal, timeoutMs: DEFAULT_TIMEOUT_MS };
    const result = await this.execute(execution, limits, (io) => runPlain(command, io));
    emit({ type: 'command-finished', execution, status: result.status, exitCode: result.exitCode });
    signal.throwIfAborted();
    return result;
  }

  private async execute<T>(
    execution: number,
    limits: Pick<Execution, 'workspace' | 'signal' | 'timeoutMs'>,
    run: (io: Execution) => Promise<T>,
  ): Promise<T> {
    const { backend, emit, mask, inbox, isAttended } = this.needs;
    const log = this.needs.openLog(execution);
    try {
      return await run({
        ...limits,
        backend,
        mask,
        onOutput: (data) => emit({ type: 'output', execution, data }),
        onLog: (text) => log.write(text),
        onPrompt: (prompt) => {
          emit({ type: 'input-wanted', execution, prompt });
          // As in a CI job, where the input is empty. It does nothing to a command that was not reading after all.
          if (prompt !== null && !isAttended) inbox.write(END_OF_INPUT);
        },
        onTerminal: (terminal) => inbox.attach(terminal),
      });
    } finally {
      inbox.attach(undefined);
      log.close();
    }
  }
}

function reportOf(result: CheckResult): CheckReport {
  const { name, kind, command, status, exitCode, durationMs, tests, excerpt } = result;
  const failures = result.failures.slice(0, MOST_FAILURES_REPORTED);
  return { name, kind, command, status, exitCode, durationMs, tests, failures, excerpt };
}
