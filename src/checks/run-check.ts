import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { Backend, CommandResult, CommandTerminal } from '../backends/backend';
import type { Check } from '../config/project';
import { ParsedOutput } from '../ecosystems/findings';
import { rootAsItIsNow } from '../ecosystems/folder';
import { innermostFirst, framesOf } from '../ecosystems/frames';
import { Places } from '../ecosystems/places';
import { TOOLS } from '../ecosystems/tools';
import type { Failure } from '../events/checks';
import type { Mask } from '../workspace/masking';
import type { Workspace } from '../workspace/workspace';
import { askForReports } from './asked-reports';
import { settleWithReports, settleDiagnostics, settleTests } from './failures';
import { Excerpt } from './output/excerpt';
import { PlainOutput } from './output/plain-output';
import { ScrollingView } from './output/scrolling-view';
import { PackageOutputs } from './packages';
import { ranToEnd } from './ran-to-end';
import { watchReports } from './reports';
import type { CheckResult } from './result';

export interface Execution {
  backend: Backend;
  workspace: Workspace;
  mask: Mask;
  signal: AbortSignal;
  timeoutMs: number;
  /** Raw, for a terminal. */
  onOutput(data: string): void;
  /** Plain and masked. */
  onLog(text: string): void;
  /** What the command seems to be asking; null once it has gone on. */
  onPrompt(prompt: string | null): void;
  onTerminal?(terminal: CommandTerminal): void;
}

interface PlainCommand {
  line: string;
  cwd: string;
  env: Record<string, string>;
  addedOptions?: Record<string, string>;
}

const MOST_UNREADABLE = 20;
const ENDINGS: Partial<Record<CommandResult['status'], string>> = {
  'timed-out': 'The check timed out',
  killed: 'The check was killed',
  cancelled: 'The check was stopped',
  'could-not-start': 'The check could not start',
};

/** Runs a check and reads its output. `line` replaces its command, for a focused run. */
export async function runCheck(check: Check, execution: Execution, line = check.command): Promise<CheckResult> {
  const { backend, workspace, mask } = execution;
  const places = new Places(workspace, backend.root, { ...check, command: line });
  const reports = await watchReports(check, execution, places);
  const asked = await askForReports(check, line, rootAsItIsNow(workspace).at(check.cwd), backend);
  let printed = new ParsedOutput(line);
  let outputs = new PackageOutputs(TOOLS, printed);

  const started = performance.now();
  const { result, excerpt } = await execute({ ...check, line, ...asked?.command }, execution, {
    tidy: (text) => (asked ? asked.withoutTraces(text) : text),
    line: (text) => outputs.line(text),
    restart() {
      printed = new ParsedOutput(line);
      outputs = new PackageOutputs(TOOLS, printed);
    },
  });
  const durationMs = Math.round(performance.now() - started);
  outputs.end();
  if (result.status === 'failed' && asked?.wereRefused()) return runCheck(check, execution, line);

  const reported = result.status === 'cancelled' ? undefined : await reports?.read(printed, result.status === 'passed');
  const results = reported?.results ?? printed;
  const unreadable = [...printed.unreadable, ...(reported?.unreadable ?? [])].slice(0, MOST_UNREADABLE);
  const localise = maskAndLocalise(execution);
  const own =
    result.status === 'cancelled' || results !== printed
      ? undefined
      : await asked?.read(line, (text) => localise(stripVTControlCharacters(text)));
  const { cases, failures: failedTests } = await (own
    ? settleWithReports(printed, own, places)
    : settleTests(results, places));
  let failures = failedTests;
  let unlisted = Math.max(results.unlisted, printed.unlisted);
  if (result.status !== 'passed') {
    failures = failures.concat(await settleDiagnostics(printed.diagnostics, check.kind, places));
    if (!failures.length) {
      failures = await settleDiagnostics(printed.guesses, check.kind, places);
      unlisted += printed.unlistedGuesses;
    }
    if (!failures.length || result.status !== 'failed')
      failures.push(await outputFailure(check, result, excerpt, places));
  }
  if (unlisted && failures.length)
    failures.push({ id: 'unlisted', kind: 'output', name: check.name, message: `${unlisted} more failures.` });
  const folders = new Set(await Promise.all(outputs.origins.map((origin) => places.folder(origin))));
  const checked: CheckResult = {
    name: check.name,
    kind: check.kind,
    command: mask(line),
    ...result,
    durationMs,
    tests: results.counts,
    failures,
    excerpt: excerpt.text(),
    cases,
    runners: [...new Set([...printed.tools, ...results.tools])].map((tool) => tool.name),
    replayed: [...outputs.replayed],
    ...(unreadable.length && { unreadable }),
    packages: [...folders].filter((folder) => folder !== check.cwd),
  };
  return { ...checked, ranToEnd: line === check.command && (await ranToEnd(check, checked, workspace)) };
}

/** Runs a command whose output is shown and logged, but not read for failures. */
export async function runPlain(
  command: PlainCommand,
  execution: Execution,
): Promise<CommandResult & { excerpt: string }> {
  const { result, excerpt } = await execute(command, execution);
  return { ...result, excerpt: excerpt.text() };
}

async function execute(
  { line, cwd, env, addedOptions }: PlainCommand,
  execution: Execution,
  reader?: { tidy(text: string): string | undefined; line(text: string): void; restart(): void },
): Promise<{ result: CommandResult; excerpt: Excerpt }> {
  let excerpt = new Excerpt();
  const read = (): PlainOutput =>
    new PlainOutput(maskAndLocalise(execution), {
      onPrompt: (prompt) => execution.onPrompt(prompt),
      onLines(all) {
        const lines = reader ? all.flatMap((text) => reader.tidy(text) ?? []) : all;
        if (!lines.length) return;
        execution.onLog(`${lines.join('\n')}\n`);
        for (const text of lines) {
          excerpt.add(text);
          reader?.line(text);
        }
      },
    });
  let output = read();
  const view = execution.backend.shell === 'cmd' ? new ScrollingView() : undefined;
  try {
    const result = await execution.backend.run(
      { line, cwd, env, addedOptions, timeoutMs: execution.timeoutMs },
      {
        signal: execution.signal,
        onTerminal: (terminal) => execution.onTerminal?.(terminal),
        onOutput(data) {
          execution.onOutput(view?.write(data) ?? data);
          output.write(data);
        },
        onRestart() {
          output.end();
          [output, excerpt] = [read(), new Excerpt()];
          reader?.restart();
        },
      },
    );
    return { result, excerpt };
  } finally {
    output.end();
  }
}

/** A VM's paths mean nothing to the user or to the model. */
function maskAndLocalise({ backend, workspace, mask }: Execution): Mask {
  if (!backend.ownCopy) return mask;
  const localUrl = pathToFileURL(workspace.root).href;
  return (text) =>
    mask(text)
      .split(`file://${backend.root}/`)
      .map((part) => part.replaceAll(`${backend.root}/`, () => `${workspace.root}/`))
      .join(`${localUrl}/`);
}

async function outputFailure(check: Check, result: CommandResult, excerpt: Excerpt, places: Places): Promise<Failure> {
  const ending = excerpt.ending();
  const how = ENDINGS[result.status];
  const silence = `${how ?? `The check exited with code ${result.exitCode}`}, and printed nothing.`;
  const frames = innermostFirst(await places.frames(excerpt.text().split('\n').flatMap(framesOf)));
  return {
    id: 'output',
    kind: 'output',
    name: check.name,
    message: ending ? `${how ? `${how}. Its output ended:\n` : ''}${ending}` : silence,
    ...(frames.length && { ...frames[0], frames }),
  };
}
