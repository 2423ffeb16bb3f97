import { loadProject } from '../../config/load';
import { messageOf, UserError } from '../../events/errors';
import { inspectPatch } from '../../guard/inspect';
import { createPolicy } from '../../guard/policy';
import type { FileChange } from '../../patch/change';
import { git } from '../../workspace/git';
import type { Workspace } from '../../workspace/workspace';
import { repositoryPrefix } from '../repository-patch';
import type { Bundle } from './bundle';
import { BRANCH_PREFIX, type Job } from './job';
import { RepairBranch } from './repair-branch';

/** GitHub's limit on a body is 65,536 characters. */
const LONGEST_BODY = 60_000;
const TOKEN_VARIABLES = { github: 'GITHUB_TOKEN', gitlab: 'GITLAB_TOKEN' };

export interface Publication {
  outcome: 'opened' | 'updated' | 'skipped';
  reason: string;
  branch: string | null;
  url: string | null;
}

/** Opens or updates a draft request for a trusted green. The bundle comes from a job that ran a model's code. */
export async function publishRepair(
  workspace: Workspace,
  bundle: Bundle,
  job: Job,
  env: NodeJS.ProcessEnv,
): Promise<Publication> {
  const overruled = bundle.findings.some(
    ({ severity, status }) => severity === 'blocker' && ['open', 'allowed'].includes(status),
  );
  if (!['green', 'fixed'].includes(bundle.outcome) || overruled || !bundle.patch) {
    return {
      outcome: 'skipped',
      reason: `There is no trusted fix to publish: the repair ended as ${bundle.outcome}.`,
      branch: null,
      url: null,
    };
  }
  if (bundle.unpublishable) return { outcome: 'skipped', reason: bundle.unpublishable, branch: null, url: null };
  const { forge: kind, repo, branch: base, apiUrl } = job;
  if (!kind || !repo || !base)
    throw new UserError('This job does not say where to publish; pass --forge, --repo and --base.');
  const token = env[TOKEN_VARIABLES[kind]];
  if (!token) throw new UserError(`There is no token; set ${TOKEN_VARIABLES[kind]} in this job, and in this job only.`);
  const failed = job.commit ?? (await git(workspace.root, ['rev-parse', 'HEAD'], { env })).trim();
  if (bundle.commit !== failed)
    throw new UserError(
      `The repair was made on ${bundle.commit}, not on ${failed}; check out the commit that failed in both jobs.`,
    );

  const branch = new RepairBranch((await git(workspace.root, ['rev-parse', '--show-toplevel'], { env })).trim(), env);
  const title = bundle.title.replace(/\s+/g, ' ').replace(/[@#]/g, '$&\u200b').slice(0, 120).toWellFormed();
  const { commit, changes } = await branch.commit(failed, bundle.patch, title);
  await guardAgain(workspace, changes, env);

  const head = BRANCH_PREFIX + base;
  const connect = kind === 'github' ? (await import('./github')).connect : (await import('./gitlab')).connect;
  const forge = connect({ apiUrl, repo, token, head, base });
  const existing = await asking(forge.findOpen());
  if (existing && !existing.draft) {
    return {
      outcome: 'skipped',
      reason: `${existing.url} is no longer a draft, so it was left alone.`,
      branch: head,
      url: existing.url,
    };
  }
  await branch.push(commit, head, { user: forge.gitUser, token });
  const text = { title, body: bundle.report.slice(0, LONGEST_BODY).toWellFormed() };
  if (existing) await asking(forge.update(existing, text));
  const { url } = existing ?? (await asking(forge.openDraft(text)));
  return {
    outcome: existing ? 'updated' : 'opened',
    reason: `${existing ? 'Updated' : 'Opened'} the draft ${url}`,
    branch: head,
    url,
  };
}

/** The other job's word is not taken for which files the patch may touch. */
async function guardAgain(workspace: Workspace, changes: FileChange[], env: NodeJS.ProcessEnv): Promise<void> {
  const prefix = await repositoryPrefix(workspace.root);
  const refuse = (why: string): UserError =>
    new UserError(`Nothing was published, because the patch does not pass the guards: ${why}`);
  const outside = changes.find(({ path }) => !path.startsWith(prefix));
  if (outside) throw refuse(`${outside.path} is outside the project.`);
  const project = await loadProject(workspace, { env });
  const policy = await createPolicy(workspace, project, { exclude: project.exclude });
  const local = changes.map((change) => ({ ...change, path: change.path.slice(prefix.length) }));
  const objections = await inspectPatch(local, {
    policy,
    workspace,
    failures: [],
    edits: 'source',
    source: 'autofix',
    hasReader: false,
  });
  const hard = objections.find(({ level }) => level === 'forbidden' || level === 'protected');
  if (hard) throw refuse(hard.message);
}

function asking<T>(call: Promise<T>): Promise<T> {
  return call.catch((error: unknown) => {
    throw new UserError(
      `The forge refused (${messageOf(error)}); check that the token may read and write requests in this repository.`,
    );
  });
}
