import { UserError } from '../events/errors';
import { summarizeRuns } from '../events/run-summary';
import { formatCost, formatDuration, listOf, OUTCOME_LABELS, plural } from '../events/wording';
import { restoreRun } from '../history/restore';
import { deleteRun, listRuns, openRun } from '../history/runs';
import { renderReport } from '../publish/report';
import { resultOf } from '../publish/result';
import { openWorkspace } from '../workspace/disk';
import { printJson, stderr, stdout } from './output';
import { Progress } from './progress';

interface Options {
  cwd: string;
  json?: boolean;
}

export async function restoreCommand(
  runIdOrLast: string,
  options: Options & { to: number; force?: boolean; file?: string[] },
): Promise<number> {
  const workspace = await openWorkspace(options.cwd);
  const { to, force } = options;
  const paths = options.file && (await Promise.all(options.file.map((file) => workspace.resolve(file))));
  const { runId, checkpoint, conflicts, notices, damage } = await restoreRun(workspace, process.env, {
    runId: runIdOrLast,
    to,
    force,
    paths,
  });
  const changedFiles = checkpoint?.files.map(({ path }) => path) ?? [];
  const blocked = conflicts.length > 0 && !force;
  let reason = `The files are already as they were at checkpoint ${to}.`;
  if (checkpoint)
    reason = `Restored ${plural(changedFiles.length, 'file')} to checkpoint ${to}, as checkpoint ${checkpoint.number}.`;
  if (blocked)
    reason = `Nothing was written, because your later edits overlap in ${listOf(conflicts)}; --force overwrites them, in a checkpoint that can be undone.`;
  let outcome = blocked ? 'conflict' : 'restored';
  if (damage?.losesChanges) {
    const done = checkpoint
      ? `Only the recorded changes to ${listOf(changedFiles)} were restored, as checkpoint ${checkpoint.number}.`
      : 'Nothing was written.';
    reason = `${damage.text} ${blocked ? reason : done}`;
    if (!blocked) outcome = 'incomplete';
  } else if (damage) reason += ` ${damage.text}`;

  for (const notice of notices) stderr.line(notice, 'yellow');
  if (options.json)
    printJson({ version: 1, outcome, reason, runId, checkpoint: checkpoint?.number ?? null, changedFiles, conflicts });
  else stdout.line(reason);
  return outcome === 'restored' ? 0 : 1;
}

export async function historyCommand(options: Options): Promise<number> {
  const runs = await listRuns((await openWorkspace(options.cwd)).root, process.env);
  const summary = summarizeRuns(runs);
  if (options.json) printJson({ version: 1, runs, summary });
  else if (!runs.length) stdout.line('No runs are stored for this folder yet.');
  else {
    for (const { runId, outcome, iterations, activeMs, costUsd, goal, workflow } of runs) {
      const label = outcome ? (OUTCOME_LABELS[outcome] ?? outcome) : 'Unfinished';
      const cells = [
        label.padEnd(14),
        plural(iterations, 'iteration').padEnd(13),
        formatDuration(activeMs).padEnd(11),
        formatCost(costUsd),
      ];
      stdout.line([runId, ...cells, (goal ?? workflow).replace(/\s+/g, ' ').slice(0, 50)].join('  '));
    }
    const { succeeded, attempted, successRate, medianMs, medianCostUsd } = summary;
    if (successRate !== null)
      stdout.line(
        `\n${succeeded} of ${plural(attempted, 'run')} that proposed a patch got to green (${Math.round(successRate * 100)}%).`,
      );
    if (medianMs !== null && medianCostUsd !== null)
      stdout.line(`Median to green: ${formatDuration(medianMs)} and ${formatCost(medianCostUsd)}.`);
  }
  return 0;
}

export async function showCommand(runIdOrLast: string, options: Options & { report?: boolean }): Promise<number> {
  if (options.json && options.report)
    throw new UserError('--json and --report are two forms of the same run; give one of them.');
  const { events, state, damage } = await openRun((await openWorkspace(options.cwd)).root, process.env, runIdOrLast);
  if (options.json) printJson({ ...resultOf(state), damage: damage?.text, events });
  else if (options.report) stdout.write(renderReport(state));
  else {
    const progress = new Progress(stdout, { replay: true, showsPatches: true });
    for (const event of events) progress.show(event);
    progress.showEnding(state);
  }
  if (damage) stderr.line(damage.text, 'yellow');
  return 0;
}

export async function deleteCommand(runIdOrLast: string, options: Options): Promise<number> {
  const { root } = await openWorkspace(options.cwd);
  const { runId } = await openRun(root, process.env, runIdOrLast);
  await deleteRun(root, process.env, runId);
  if (options.json) printJson({ version: 1, outcome: 'deleted', runId });
  else stdout.line(`Deleted run ${runId} and its checkpoints.`);
  return 0;
}
