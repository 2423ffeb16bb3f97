import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import type { Project } from '../config/project';
import type { Run } from '../engine/run';
import { startRun } from '../engine/start';
import { UserError } from '../events/errors';
import { OutsideWork } from '../loop/extras/outside-work';
import { type Evidence, shownToModel } from '../loop/verify/evidence';
import { resultOf } from '../publish/result';
import { terminalHost } from './host';
import { requestFrom, type RunOptions } from './run-options';

const FAILURES_SHOWN = 30;
const HEARTBEAT_MS = 10_000;
const INSTRUCTIONS =
  'Proves that the checks of this project really pass. Call start before you edit anything, and verdict when you think you are done. Report success only on the outcome "green".';

type CallContext = RequestHandlerExtra<ServerRequest, ServerNotification>;

export async function mcpCommand(options: RunOptions): Promise<void> {
  const host = await terminalHost(options);
  const request = await requestFrom(options);
  const work = new OutsideWork();
  /** The config as it was at `start`, so that the agent cannot be judged by rules that it wrote. */
  let project: Project | undefined;
  let settled = true;
  let run: Run | undefined;

  async function conduct(
    step: 'begin' | 'weigh',
    { signal, _meta, sendNotification }: CallContext,
  ): Promise<CallToolResult> {
    const loadProject = async (): Promise<Project> => (project ??= await host.loadProject());
    const current = (run = startRun(request, { ...host, loadProject, onEvent: () => undefined }, (attempt, parts) =>
      work[step](attempt, parts),
    ));
    signal.addEventListener('abort', () => current.stop());
    // Clients give up on a silent call long before a slow suite ends.
    const progressToken = _meta?.progressToken;
    let progress = 0;
    const beat = (): void => {
      if (progressToken !== undefined)
        sendNotification({ method: 'notifications/progress', params: { progressToken, progress: ++progress } }).catch(
          () => undefined,
        );
    };
    const heartbeat = setInterval(beat, HEARTBEAT_MS);
    const { outcome, reason, runId, changedFiles, findings, needsReview } = resultOf(await current.finished);
    clearInterval(heartbeat);
    if (outcome === 'error' || outcome === 'cancelled') throw new UserError(reason);

    settled = step === 'weigh' && outcome === 'green';
    const census = work.evidence.map(({ check, result }) => ({
      name: check.name,
      status: result.status,
      atStart: testsOf(work.first, check.name),
      now: result.tests,
    }));
    const failures = shownToModel(work.evidence).flatMap(({ name: check, failures }) =>
      failures.slice(0, FAILURES_SHOWN).map(({ name, message, file, line }) => ({ check, name, message, file, line })),
    );
    const hidden = new Set(
      work.evidence.flatMap(({ check, objections }) =>
        check.heldOut.length ? objections.map(({ message }) => message) : [],
      ),
    );
    return reply({
      outcome,
      reason,
      runId,
      census,
      failures,
      findings: findings.filter(({ message }) => !hidden.has(message)),
      changedFiles,
      needsReview,
    });
  }

  const server = new McpServer({ name: 'fix-until-green', version }, { instructions: INSTRUCTIONS });
  server.registerTool(
    'list_checks',
    { description: 'The checks that decide the verdict.', annotations: { readOnlyHint: true } },
    async () => {
      const { checks } = project ?? (await host.loadProject());
      return reply({
        checks: checks.map(({ name, kind, command, cwd, heldOut }) => ({
          name,
          kind,
          ...(heldOut.length ? { heldOut: true } : { command, cwd }),
        })),
      });
    },
  );
  server.registerTool(
    'start',
    { description: 'Run the checks and count their tests, before any edit. Returns the failures to fix.' },
    (context) => {
      if (!settled)
        throw new UserError(
          'A task is under way, and its start cannot be taken again until its verdict is green. Call verdict.',
        );
      project = undefined;
      return conduct('begin', context);
    },
  );
  server.registerTool(
    'verdict',
    {
      description:
        'Run the checks again, compare their tests with the start, and inspect every change since. Returns the outcome.',
    },
    (context) => {
      if (!work.first) throw new UserError('There is nothing to compare with. Call start before you edit.');
      return conduct('weigh', context);
    },
  );

  const shutDown = (): void => {
    run?.stop();
    void server.close();
  };
  process.stdin.on('end', shutDown);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, shutDown);
  await server.connect(new StdioServerTransport());
}

function testsOf(evidence: Evidence | undefined, name: string): object | null {
  return evidence?.find(({ check }) => check.name === name)?.result.tests ?? null;
}

function reply(value: Record<string, unknown>): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: value };
}
