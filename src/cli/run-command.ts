import { resumeRequest } from '../engine/resume';
import type { RunHost, RunRequest } from '../engine/run';
import { startRun } from '../engine/start';
import { UserError } from '../events/errors';
import type { RunState } from '../events/run-state';
import { exitCodeFor, resultOf } from '../publish/result';
import { terminalHost } from './host';
import { printJson, stderr } from './output';
import { Progress } from './progress';
import { resumeLine } from './resume-line';
import { requestFrom, type RunOptions } from './run-options';
import { TerminalApprover } from './terminal-approver';

export async function runCommand(options: RunOptions): Promise<number> {
  const host = await terminalHost(options);
  if (options.rehearse && host.settings.backend !== 'gibil') {
    throw new UserError('A rehearsal needs a machine with its own copy of the files; add --backend gibil.');
  }
  return conduct(await requestFrom(options), host, options);
}

export async function resumeCommand(runIdOrLast: string, options: RunOptions): Promise<number> {
  const added = { ...(await requestFrom(options)), message: options.message };
  const { request, pins } = await resumeRequest(added.root, process.env, runIdOrLast, added);
  return conduct(request, await terminalHost(options, request.settings, pins), options);
}

async function conduct(request: RunRequest, host: Omit<RunHost, 'onEvent'>, options: RunOptions): Promise<number> {
  const state = await runInTerminal(request, host, process.stdin.isTTY && stderr.isTerminal);
  const resume = resumeLine(state, options.cwd);
  const result = resultOf(state);
  const isDone = exitCodeFor(result.outcome) === 0;
  if (resume) stderr.line(`  ${isDone ? 'To ask for a change' : 'To carry on'}: ${resume}`, isDone ? 'dim' : undefined);
  const reason = resume && state.ending?.next ? `${result.reason} To carry on: ${resume}` : result.reason;
  if (options.json) printJson({ ...result, reason, resume: resume ?? null });
  else if (state.ending?.patch) process.stdout.write(state.ending.patch);
  return exitCodeFor(state.ending?.outcome ?? null);
}

/** Runs to the end with progress on stderr. A signal stops the run, which then cleans up after itself. */
export async function runInTerminal(
  request: RunRequest,
  host: Omit<RunHost, 'onEvent'>,
  attended: boolean,
): Promise<RunState> {
  const progress = new Progress(stderr, { showsPatches: !attended || host.settings.approval === 'auto' });
  const stop = (): void => run.stop();
  const run = startRun(request, {
    ...host,
    approver: attended ? new TerminalApprover(stderr, stop) : undefined,
    onEvent: (event) => progress.show(event),
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  const state = await run.finished;
  progress.showEnding(state);
  return state;
}
