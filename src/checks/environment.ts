import { createServer } from 'node:net';
import { posix } from 'node:path';
import type { Check } from '../config/project';
import { DEPENDENCIES } from '../ecosystems/dependencies';
import type { Diagnosis } from '../ecosystems/ecosystem';
import { Places } from '../ecosystems/places';
import type { Failure } from '../events/checks';
import { codeOf } from '../events/errors';
import type { Workspace } from '../workspace/workspace';
import { missingCommand, missingDependency, missingFromLauncher, missingFromScript } from './missing';
import type { CheckResult } from './result';
import { knownServerDown, serverOfCiDown } from './servers';

/** A test that compared something has run, whatever its values say. */
const COMPARISON =
  /^\W*(?:[\w.]*Assertion\w*|assert\b|expect(?:ed)?\b|Error: expect)|^\s*(?:expected|actual|received):/im;
const PORT_IN_USE =
  /EADDRINUSE:? (?:address already in use )?(\S*):(\d+)|listen tcp6? (\S*):(\d+): bind: address already in use/;
const KNOWN_COMPLAINTS = DEPENDENCIES.flatMap(({ complaints = [] }) => complaints);

/** Why a check cannot pass on this machine whatever the code, and what to do. Undefined if any failure may be real. */
export async function diagnoseEnvironment(
  check: Check,
  result: CheckResult,
  workspace: Workspace,
): Promise<Diagnosis | undefined> {
  if (result.status === 'passed' || result.status === 'cancelled') return undefined;
  const { servers } = check.asInCi ?? {};
  const down = servers && (await serverOfCiDown(textOf(result), servers));
  if (down) return { message: `${down}.` };
  const places = new Places(workspace, workspace.root, check);
  let first: Diagnosis | undefined;
  for (const failure of result.failures) {
    const cause =
      result.status === 'could-not-start'
        ? await missingCommand(result.excerpt, places)
        : await causeOf(failure, result, places);
    if (!cause) return undefined;
    first ??= cause;
  }
  return first;
}

/** A test that only ran out of time leaves the cause to what was logged. */
const textOf = ({ failures, excerpt }: CheckResult): string =>
  failures.every(({ message }) => COMPARISON.test(message))
    ? ''
    : [excerpt, ...failures.flatMap(({ message, detail = '' }) => [message, detail])].join('\n');

async function causeOf(failure: Failure, result: CheckResult, places: Places): Promise<Diagnosis | undefined> {
  const { message } = failure;
  if (COMPARISON.test(message)) return undefined;
  const text = `${message}\n${failure.kind === 'output' ? result.excerpt : (failure.detail ?? '')}`;
  const folder = failure.file ? posix.dirname(failure.file) : places.check.cwd;
  const said = failure.kind === 'output' ? text : message;
  const missing =
    (await missingDependency(said, folder, places)) ??
    (failure.kind === 'output' ? (missingFromLauncher(text) ?? (await missingFromScript(text, places))) : undefined);
  if (missing) return missing;
  const other =
    (failure.kind === 'diagnostic' ? undefined : (knownServerDown(text) ?? (await portTaken(text, places)))) ??
    KNOWN_COMPLAINTS.find(([pattern]) => pattern.test(said))?.[1];
  return other ? { message: `${other}.` } : undefined;
}

/** Tests that collide with each other leave the port free afterwards, and that is the code's fault. */
async function portTaken(text: string, places: Places): Promise<string | undefined> {
  const match = PORT_IN_USE.exec(text);
  if (!match) return undefined;
  const host = (match[1] ?? match[3])?.replace(/[[\]]/g, '') || undefined;
  const port = Number(match[2] ?? match[4]);
  const isTaken = port < 2 ** 16 && (await places.once(`port ${host} ${port}`, () => cannotListen(host, port)));
  return isTaken ? `Another program is using port ${port}, which the check needs. Stop it` : undefined;
}

function cannotListen(host: string | undefined, port: number): Promise<boolean> {
  // A name from a check's output is never looked up.
  if (host && host !== 'localhost' && !/^[\d.:]+$/.test(host)) return Promise.resolve(false);
  return new Promise((resolve) => {
    const server = createServer().once('error', (error) => resolve(codeOf(error) === 'EADDRINUSE'));
    server.listen({ host, port }, () => server.close(() => resolve(false)));
  });
}
