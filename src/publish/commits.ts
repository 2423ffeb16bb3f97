import { buffer } from 'node:stream/consumers';
import { messageOf, UserError } from '../events/errors';
import type { Emit } from '../events/events';
import { listOf } from '../events/wording';
import { combine, type FileChange, isExecutable } from '../patch/change';
import { mergeBytes } from '../patch/merge';
import { git, streamGit } from '../workspace/git';
import { buildTree } from './git-index';
import { repositoryPrefix } from './repository-patch';
import { describeSubmoduleFiles } from './submodules';

const SUBJECT_LENGTH = 72;

/** Commits a run's own changes, and none of the user's: not their other files, nor their edits to the same ones. */
export class Committer {
  /** Why the latest commit could not be made. */
  trouble?: string;
  private committed = 0;
  private branchPoint?: string;

  private constructor(
    private readonly root: string,
    /** The workspace's folder within the repository. */
    private readonly prefix: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly branch?: string,
  ) {}

  /** Undefined if nothing was asked of git. Refuses now what would otherwise fail after the work is done. */
  static async open(
    root: string,
    { branch, commit }: { branch?: string; commit?: string },
    env: NodeJS.ProcessEnv,
  ): Promise<Committer | undefined> {
    if (!branch && !commit) return undefined;
    const works = (...words: string[]): Promise<boolean> =>
      git(root, words, { env }).then(
        () => true,
        () => false,
      );
    const refuseUnless = (holds: boolean, message: string): void => {
      if (!holds) throw new UserError(message);
    };
    refuseUnless(
      await works('rev-parse', '--verify', 'HEAD'),
      'A branch or a commit needs a git repository with a first commit; make one, or run without them.',
    );
    if (commit)
      refuseUnless(
        await works('var', 'GIT_COMMITTER_IDENT'),
        'git does not know who you are; set user.name and user.email.',
      );
    if (branch) {
      refuseUnless(
        await works('check-ref-format', '--branch', branch),
        `"${branch}" is not a valid branch name; choose another.`,
      );
      refuseUnless(
        !(await works('show-ref', '--verify', `refs/heads/${branch}`)),
        `The branch "${branch}" exists already; choose a new name.`,
      );
    }
    return new Committer(root, await repositoryPrefix(root), env, branch);
  }

  /** Passes over the first changes, which an earlier part of the run committed. */
  skip(committed: number): void {
    this.committed = committed;
  }

  async switchBranch(): Promise<void> {
    if (!this.branch) return;
    await this.git(['switch', '--quiet', '--create', this.branch]);
    this.branchPoint = await this.git(['rev-parse', 'HEAD']);
  }

  /** Takes the new branch away if nothing has happened on it, so that the same command can be run again. */
  async dropUnusedBranch(): Promise<boolean> {
    if (!this.branch || !this.branchPoint) return false;
    const commits = await this.git(['rev-parse', 'HEAD', '@{-1}']);
    const isUnused = commits.split('\n').every((commit) => commit === this.branchPoint);
    if (!isUnused || (await this.git(['branch', '--show-current'])) !== this.branch) return false;
    await this.git(['checkout', '--quiet', '@{-1}']);
    await this.git(['branch', '--quiet', '--delete', this.branch]);
    return true;
  }

  /** `all` is every change of the run so far. A commit that cannot be made is a warning: the files hold the work. */
  async commit(all: readonly FileChange[], summary: string, emit: Emit): Promise<void> {
    const pending = all.slice(this.committed);
    if (!pending.length) return;
    const paths = combine(pending).map(({ path }) => path);
    const changes = pending.filter(({ path }) => paths.includes(path));
    try {
      // The rest of the fix is not committed either, since the checks never ran on it alone.
      const inSubmodule = await describeSubmoduleFiles(this.root, paths, this.env);
      if (inSubmodule) throw new UserError(`${inSubmodule}; commit there first, and then here.`);
      const head = await this.git(['rev-parse', 'HEAD']);
      const tree = await buildTree(this.root, head, this.env, (env) => this.stage(changes, env));
      this.committed = all.length;
      this.trouble = undefined;
      if (tree === (await this.git(['rev-parse', `${head}^{tree}`]))) return;
      const subject = summary.slice(0, SUBJECT_LENGTH).toWellFormed();
      const signs = (await this.git(['config', '--type=bool', '--default=false', 'commit.gpgSign'])) === 'true';
      const commit = await this.git(['commit-tree', tree, '-p', head, ...(signs ? ['-S'] : [])], {
        input: `${subject}\n`,
      });
      await this.git(['update-ref', '-m', `commit: ${subject}`, 'HEAD', commit, head]);
      emit({ type: 'committed', branch: await this.git(['rev-parse', '--abbrev-ref', 'HEAD']), commit, subject });
      // Else the user's index would now look like a staged revert.
      await this.stage(changes, this.env);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.trouble = `Committing did not work: ${messageOf(error)} The changes are in your files.`;
      emit({ type: 'notice', level: 'warning', text: this.trouble });
    }
  }

  /** Replays the changes on what an index holds, which need not be what they were made on. */
  private async stage(changes: readonly FileChange[], env: NodeJS.ProcessEnv): Promise<void> {
    const entries: string[] = [];
    const entangled: string[] = [];
    for (const path of new Set(changes.map((change) => change.path))) {
      const own = changes.filter((change) => change.path === path);
      const listed = await this.git(['--literal-pathspecs', 'ls-files', '--stage', '--', path], { env });
      const [mode, blob] = listed ? listed.split(' ') : [own.some(isExecutable) ? '100755' : '100644'];
      // A file that git does not know is the user's uncommitted work under its new name too.
      if (!blob && own[0]?.before && changes.some(({ movedFrom }) => movedFrom === path)) entangled.push(path);
      let bytes: Uint8Array | null = blob
        ? await streamGit(this.root, ['cat-file', '--filters', `--path=${this.prefix}${path}`, blob], buffer, { env })
        : null;
      for (const { before, after } of own) {
        const merged = mergeBytes(before, bytes, after);
        if (merged === 'conflict') entangled.push(path);
        else bytes = merged.bytes;
      }
      const id = await this.git(['hash-object', '-w', '--stdin', `--path=${path}`], { input: bytes ?? '' });
      entries.push(`${bytes ? mode : 0} ${id}\t${this.prefix}${path}\0`);
    }
    if (entangled.length)
      throw new UserError(
        `the fix cannot be told apart from your uncommitted work in ${listOf([...new Set(entangled)])}.`,
      );
    await this.git(['update-index', '-z', '--index-info'], { env, input: entries.join('') });
  }

  private async git(
    words: string[],
    options: { env?: NodeJS.ProcessEnv; input?: string | Uint8Array } = {},
  ): Promise<string> {
    return (await git(this.root, words, { env: this.env, ...options })).trim();
  }
}
