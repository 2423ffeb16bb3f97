import { readFile } from 'node:fs/promises';
import { UserError } from '../../events/errors';

export const BRANCH_PREFIX = 'fix-until-green/';

/** The failed build, as far as the CI system says. */
export interface Job {
  forge?: 'github' | 'gitlab';
  apiUrl?: string;
  /** `owner/name` on GitHub; an id or a path on GitLab. */
  repo?: string;
  /** The branch that failed. */
  branch?: string;
  commit?: string;
  fromFork: boolean;
  /** A Markdown file that the CI system shows on the job's page. */
  summaryFile?: string;
}

interface GitHubEvent {
  workflow_run?: { head_branch: string | null; head_sha: string; head_repository: { full_name: string } | null };
  pull_request?: { head: { ref: string; sha: string; repo: { full_name: string } | null } };
}

/** Reads the job from the environment, and refuses those that must never be repaired. */
export async function admitJob(env: NodeJS.ProcessEnv, given: { base?: string; allowForks?: boolean }): Promise<Job> {
  const found = await detectJob(env);
  const job = { ...found, branch: given.base ?? found.branch };
  if (job.fromFork && !given.allowForks) {
    throw new UserError(
      'This build comes from a fork, whose code is not trusted; pass --allow-forks only if you have read it.',
    );
  }
  if ([found.branch, job.branch].some((branch) => branch?.startsWith(BRANCH_PREFIX))) {
    throw new UserError(
      'This branch is itself a repair, and is not repaired again; fix it by hand, or close its request.',
    );
  }
  return job;
}

async function detectJob(env: NodeJS.ProcessEnv): Promise<Job> {
  if (env.GITHUB_ACTIONS) {
    const event = (
      env.GITHUB_EVENT_PATH ? JSON.parse(await readFile(env.GITHUB_EVENT_PATH, 'utf8')) : {}
    ) as GitHubEvent;
    const { workflow_run: run, pull_request: pull } = event;
    const source = run ? run.head_repository : pull?.head.repo;
    return {
      forge: 'github',
      apiUrl: env.GITHUB_API_URL,
      repo: env.GITHUB_REPOSITORY,
      branch: run ? (run.head_branch ?? undefined) : (pull?.head.ref ?? env.GITHUB_REF_NAME),
      commit: run?.head_sha ?? pull?.head.sha ?? env.GITHUB_SHA,
      // A fork that has since been deleted has no repository at all.
      fromFork: Boolean(run ?? pull) && source?.full_name !== env.GITHUB_REPOSITORY,
      summaryFile: env.GITHUB_STEP_SUMMARY,
    };
  }
  if (env.GITLAB_CI) {
    return {
      forge: 'gitlab',
      apiUrl: env.CI_SERVER_URL,
      repo: env.CI_PROJECT_ID,
      branch: env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME ?? env.CI_COMMIT_BRANCH,
      commit: env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || env.CI_COMMIT_SHA,
      fromFork: env.CI_MERGE_REQUEST_SOURCE_PROJECT_ID !== env.CI_MERGE_REQUEST_PROJECT_ID,
    };
  }
  if (env.JENKINS_URL) {
    const branch = env.CHANGE_BRANCH ?? env.BRANCH_NAME ?? env.GIT_BRANCH?.replace(/^origin\//, '');
    return { branch, commit: env.GIT_COMMIT, fromFork: Boolean(env.CHANGE_FORK) };
  }
  return { fromFork: false };
}
