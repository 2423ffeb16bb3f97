import { appendFile } from 'node:fs/promises';
import { UserError } from '../events/errors';
import { changedPaths, type RunState } from '../events/run-state';
import { openRun } from '../history/runs';
import { readBundle, writeBundle } from '../publish/ci/bundle';
import { admitJob, type Job } from '../publish/ci/job';
import { publishRepair } from '../publish/ci/publish';
import { renderReport } from '../publish/report';
import { repositoryPatch } from '../publish/repository-patch';
import { exitCodeFor, resultOf } from '../publish/result';
import { describeSubmoduleFiles } from '../publish/submodules';
import { openWorkspace } from '../workspace/disk';
import { git } from '../workspace/git';
import { terminalHost } from './host';
import { printJson, stderr, stdout } from './output';
import { runInTerminal } from './run-command';
import { requestFrom, type RunOptions } from './run-options';

const FORGE_TOKENS = ['GITHUB_TOKEN', 'GH_TOKEN', 'GITLAB_TOKEN'];

export async function ciCommand(options: RunOptions & { out: string; allowForks?: boolean }): Promise<number> {
  const job = await admitJob(process.env, options);
  const token = FORGE_TOKENS.find((name) => process.env[name]);
  if (token)
    throw new UserError(
      `${token} is set, and this job runs code that a model wrote; give it to the "ci publish" job only.`,
    );
  const { root } = await openWorkspace(options.cwd);
  const commit = (await git(root, ['rev-parse', 'HEAD'])).trim();

  const host = await terminalHost({ ...options, approve: 'auto', backend: options.backend ?? 'sandbox' });
  const request = { ...(await requestFrom(options)), expectFailure: true };
  const state = await runInTerminal(request, { ...host, isOnlyWriter: true }, false);
  const result = resultOf(state);
  const report = renderReport(state);
  const title = state.checkpoints.findLast(({ kind }) => kind === 'patch')?.summary ?? 'Repair the build';
  const inSubmodule = await describeSubmoduleFiles(root, changedPaths(state.checkpoints), process.env);
  const unpublishable = inSubmodule && `No draft is opened, because ${inSubmodule}; apply fix.patch by hand.`;
  if (unpublishable) stderr.line(unpublishable, 'yellow');
  await writeBundle(options.out, { result, report, commit, title, unpublishable, patch: await patchOf(root, state) });
  if (job.summaryFile) await appendFile(job.summaryFile, report);
  if (options.json) printJson(result);
  else stdout.write(report);
  return exitCodeFor(result.outcome);
}

type PublishOptions = Pick<Job, 'forge' | 'repo' | 'apiUrl'> & {
  cwd: string;
  json?: boolean;
  from: string;
  base?: string;
  allowForks?: boolean;
};

export async function publishCommand(options: PublishOptions): Promise<number> {
  const found = await admitJob(process.env, options);
  const sameForge = !options.forge || options.forge === found.forge;
  const job = {
    ...found,
    forge: options.forge ?? found.forge,
    repo: options.repo ?? found.repo,
    apiUrl: options.apiUrl ?? (sameForge ? found.apiUrl : undefined),
  };
  const publication = await publishRepair(
    await openWorkspace(options.cwd),
    await readBundle(options.from),
    job,
    process.env,
  );
  if (options.json) printJson({ version: 1, ...publication });
  else stdout.line(publication.reason);
  return 0;
}

async function patchOf(root: string, { start, checkpoints }: RunState): Promise<string> {
  const last = checkpoints.at(-1);
  if (!start || !last) return '';
  const run = await openRun(root, process.env, start.runId);
  const changes = await Promise.all(
    changedPaths(checkpoints).map(async (path) => ({
      path,
      before: await run.fileAt(path, 0),
      after: await run.fileAt(path, last.number),
    })),
  );
  return repositoryPatch(root, changes);
}
