import { devNull } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { UserError } from '../../events/errors';
import type { FileChange } from '../../patch/change';
import { git, streamGit } from '../../workspace/git';
import { buildTree } from '../git-index';

const IDENTITY = { name: 'Fix Until Green', email: 'fix-until-green@noreply.invalid' };
const PLAIN_FILE_MODES = ['000000', '100644', '100755'];

/** Makes and pushes the repair's commit without checking it out, and with nothing of the repository's allowed to run. */
export class RepairBranch {
  private readonly env: NodeJS.ProcessEnv;

  /** `top` is the top of the repository. */
  constructor(
    private readonly top: string,
    env: NodeJS.ProcessEnv,
  ) {
    const { name, email } = IDENTITY;
    const identity = {
      GIT_AUTHOR_NAME: name,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: name,
      GIT_COMMITTER_EMAIL: email,
    };
    this.env = withGitConfig({ ...env, ...identity }, [
      ['core.hooksPath', devNull],
      ['core.fsmonitor', 'false'],
    ]);
  }

  async commit(parent: string, patch: string, subject: string): Promise<{ commit: string; changes: FileChange[] }> {
    const tree = await buildTree(this.top, parent, this.env, async (env) => {
      await git(this.top, ['apply', '--cached', '--whitespace=nowarn'], { env, input: patch });
    });
    const commit = await this.git(['commit-tree', '--no-gpg-sign', tree, '-p', parent], this.env, `${subject}\n`);
    const fields = (await this.git(['diff-tree', '-r', '-z', '--no-renames', parent, tree])).split('\0');
    const changes: FileChange[] = [];
    for (let index = 0; index + 1 < fields.length; index += 2) {
      const [oldMode, newMode, oldBlob, newBlob] = fields[index]!.slice(1).split(' ');
      const path = fields[index + 1]!;
      if (![oldMode, newMode].every((mode) => PLAIN_FILE_MODES.includes(mode!))) {
        throw new UserError(
          `The patch makes ${path} a link or a submodule, which no repair does; nothing was published.`,
        );
      }
      changes.push({ path, before: await this.blob(oldBlob!), after: await this.blob(newBlob!) });
    }
    return { commit, changes };
  }

  /** Replaces an earlier repair on that branch, but never a commit of anyone else's. */
  async push(commit: string, branch: string, credentials: { user: string; token: string }): Promise<void> {
    const { url, env } = await this.remote(credentials);
    const ref = `refs/heads/${branch}`;
    const [tip = ''] = (await this.git(['ls-remote', '--', url, ref], env)).split('\t');
    if (tip) {
      await this.git(['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--', url, ref], env);
      if ((await this.git(['show', '--no-patch', '--format=%ce', tip])) !== IDENTITY.email) {
        throw new UserError(
          `Someone has committed to ${branch}, so it was left alone; merge or delete it to get a new repair.`,
        );
      }
    }
    await this.git(
      ['push', '--quiet', '--no-verify', `--force-with-lease=${ref}:${tip}`, '--', url, `${commit}:${ref}`],
      env,
    );
  }

  /** The token goes in a header for this remote alone, and so stays out of arguments, files and error messages. */
  private async remote({
    user,
    token,
  }: {
    user: string;
    token: string;
  }): Promise<{ url: string; env: NodeJS.ProcessEnv }> {
    const origin = await this.git(['remote', 'get-url', 'origin']);
    if (!/^https?:/.test(origin)) return { url: origin, env: this.env };
    const url = Object.assign(new URL(origin), { username: '', password: '' }).href;
    const header = `Authorization: Basic ${Buffer.from(`${user}:${token}`).toString('base64')}`;
    return {
      url,
      env: withGitConfig(this.env, [
        [`http.${url}.extraHeader`, ''],
        [`http.${url}.extraHeader`, header],
      ]),
    };
  }

  private async blob(id: string): Promise<Uint8Array | null> {
    return /^0+$/.test(id) ? null : streamGit(this.top, ['cat-file', 'blob', id], buffer, { env: this.env });
  }

  private async git(words: string[], env = this.env, input?: string): Promise<string> {
    return (await git(this.top, words, { env, input })).trim();
  }
}

function withGitConfig(env: NodeJS.ProcessEnv, entries: [key: string, value: string][]): NodeJS.ProcessEnv {
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const extended: NodeJS.ProcessEnv = { ...env, GIT_CONFIG_COUNT: String(first + entries.length) };
  for (const [index, [key, value]] of entries.entries()) {
    extended[`GIT_CONFIG_KEY_${first + index}`] = key;
    extended[`GIT_CONFIG_VALUE_${first + index}`] = value;
  }
  return extended;
}
