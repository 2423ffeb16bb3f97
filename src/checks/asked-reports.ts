// Has the runners in a command write structured reports into the scratch folder, and reads them.
import { randomBytes } from 'node:crypto';
import type { Backend, Command } from '../backends/backend';
import { withOptions, workingCalls } from '../config/commands/add-options';
import { callsOf } from '../config/commands/calls';
import { configsOf, optionsFromEnv } from '../config/commands/runner-configs';
import type { Check } from '../config/project';
import type { Call } from '../ecosystems/call';
import { Findings, type Origin, ParsedOutput } from '../ecosystems/findings';
import type { Folder } from '../ecosystems/folder';
import type { Tool } from '../ecosystems/tool';
import { toolOf } from '../ecosystems/tools';
import { groupBy } from '../events/group-by';
import { decodeText } from '../patch/decode';

const MOST_REPORTS = 20;
const REFUSAL =
  /unrecogni[sz]ed|unknown|unexpected|bad option|invalid|illegal|no such option|not allowed|cannot find|failed to load/i;

/** For each backend, the checks that turned out not to take the options. */
const refusals = new WeakMap<Backend, Set<string>>();

interface Asked {
  tool: Tool;
  /** The file's name in the scratch folder. */
  name: string;
  origin: Origin;
  /** What was added for it. */
  words: string[];
}

type Draft = Pick<Command, 'line' | 'addedOptions'> & { asked: Asked[] };

/** Undefined if no runner in `line` can safely be asked. `folder` is the check's. */
export async function askForReports(
  check: Check,
  line: string,
  folder: Folder,
  backend: Backend,
): Promise<AskedReports | undefined> {
  // A second report could take the place of the one that the check names.
  if (check.kind !== 'test' || check.junit || refusals.get(backend)?.has(check.name)) return undefined;
  const calls = workingCalls(await callsOf(line, folder, check.env));
  // A script of the project's own may only be named like a runner.
  const runs = calls.flatMap((call) => {
    const { tool, kind } = toolOf(call) ?? {};
    return tool?.report && kind === 'test' && !call.script ? [{ tool, call }] : [];
  });
  if (runs.length > MOST_REPORTS) return undefined;

  /** A tool's reports stand for all that it ran, so either each of its calls is asked or none is. */
  async function askAll(own: typeof runs, start: Draft): Promise<Draft> {
    let draft = start;
    for (const { tool, call } of own) {
      const name = `report-${randomBytes(6).toString('hex')}`;
      const file = `${backend.scratch}${backend.shell === 'cmd' ? '\\' : '/'}${name}`;
      const isLast = calls.slice(calls.indexOf(call)).every((later) => toolOf(later)?.tool === tool);
      const request = await tool.report?.ask(call, file, () => settingsOf(call), isLast);
      // A variable would send every call's report to the one file.
      if (!request || ('env' in request && own.length > 1)) return start;
      const { env = {}, args = [] } = request as { env?: Record<string, string>; args?: string[] };
      const changed =
        'env' in request
          ? draft.line
          : await withOptions(draft.line, folder, backend.shell, { ...request, index: calls.indexOf(call) });
      if (!changed) return start;
      const words = [...args, ...Object.values(env).flatMap((text) => text.split(' '))];
      const asked = { tool, name, words, origin: { folder: folder.pathTo(call.folder.path) } };
      draft = { line: changed, addedOptions: { ...draft.addedOptions, ...env }, asked: [...draft.asked, asked] };
    }
    return draft;
  }

  let draft: Draft = { line, asked: [] };
  for (const own of groupBy(runs, ({ tool }) => tool.name).values()) draft = await askAll(own, draft);
  return draft.asked.length ? new AskedReports(draft, check, backend) : undefined;
}

async function settingsOf(call: Call): Promise<string> {
  const configs = await configsOf([call]);
  return [...configs.map(({ text }) => text), ...optionsFromEnv(call.env), ...optionsFromEnv(process.env)].join('\n');
}

class AskedReports {
  readonly command: Pick<Command, 'line' | 'addedOptions'>;
  private readonly asked: Asked[];
  private readonly options: string[];
  private sawRefusal = false;

  constructor(
    { asked, ...command }: Draft,
    private readonly check: Check,
    private readonly backend: Backend,
  ) {
    [this.command, this.asked] = [command, asked];
    this.options = asked.flatMap(({ words }) => words.flatMap((word) => /^--[\w-]+/.exec(word) ?? []));
  }

  /** A line of output as it would be had nothing been asked; undefined for one that would not be there. */
  withoutTraces(text: string): string | undefined {
    this.sawRefusal ||= text.includes('--') && REFUSAL.test(text) && this.options.some((it) => text.includes(it));
    const asked = this.asked.find(({ name }) => text.includes(name));
    if (!asked) return text;
    // A package manager repeats the script that it runs.
    const plain = asked.words.reduce((rest, word) => rest.replace(` ${word}`, '').replace(` "${word}"`, ''), text);
    return plain.includes(asked.name) ? undefined : plain;
  }

  /** After a failed run: whether something complained of the options. If so, the check is not asked again. */
  wereRefused(): boolean {
    if (this.sawRefusal) refusals.set(this.backend, (refusals.get(this.backend) ?? new Set()).add(this.check.name));
    return this.sawRefusal;
  }

  /** A report that is missing or cannot be read says nothing, and the output is read in its place. */
  async read(line: string, clean: (text: string) => string): Promise<ParsedOutput> {
    const results = new ParsedOutput(line);
    for (const { tool, name, origin } of this.asked) {
      const bytes = await this.backend.takeScratch(name);
      if (bytes) await tool.report?.read?.(decodeText(bytes), new Findings(results, tool, origin), clean);
    }
    return results;
  }
}
