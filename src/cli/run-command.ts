import type { RunHost, RunRequest } from '../engine/run';
import { startRun } from '../engine/start';
import { UserError } from '../events/errors';
import type { RunState } from '../events/run-state';
import { exitCodeFor, resultOf } from '../publish/result';
import { terminalHost } from './host';
import { printJson, stderr } from './output';
import { Progress } from './progress';
import { requestFrom, type RunOptions } from './run-options';
import { TerminalApprover } from './terminal-approver';

export async function runCommand(options: RunOptions): Promise<number> {
  const host = await terminalHost(options);
  if (options.rehearse && host.settings.backend !== 'gibil') {
    throw new UserError('A rehearsal needs a machine with its own copy of the files; add --backend gibil.');
  }
  const attended = process.stdin.isTTY && stderr.isTerminal;
  const state = await runInTerminal(await requestFrom(options), host, attended);
  if (options.json) printJson(resultOf(state));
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
