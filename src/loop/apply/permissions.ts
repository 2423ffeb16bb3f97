import { posix } from 'node:path';
import { startsWithCommand } from '../../config/simple-command';
import type { Emit } from '../../events/events';
import { listOf } from '../../events/wording';
import type { Objection } from '../../guard/objection';
import type { Policy } from '../../guard/policy';
import type { Shell } from '../../shell/shell';
import { matcher } from '../../workspace/globs';
import { RunEnded } from '../ending';
import type { Person } from '../person';

/** The objections that fall away once their file is allowed. */
const LIFTED_BY_GRANT = ['protected-path', 'inline-test', 'not-editable', 'test-helper'];
const TEST_FOLDER = /^(?:.*?\/)?(?:tests?|specs?|__tests__)\//;
const MOST_GLOBS = 20;

/** What a person has let the model do in this run, beyond editing source. */
export class Permissions {
  private readonly globs: string[];
  private readonly prefixes: string[];
  private readonly declined = new Set<string>();
  private readonly refused = new Set<string>();

  constructor(
    given: { allow?: readonly string[]; commands?: readonly string[] },
    private readonly policy: Pick<Policy, 'allow' | 'isAllowed' | 'isTest' | 'whyForbidden'>,
    private readonly person: Person,
    private readonly emit: Emit,
  ) {
    this.globs = [...(given.allow ?? [])];
    this.prefixes = [...(given.commands ?? [])];
    policy.allow(this.globs);
  }

  /** The protected files that the model tried to change, with nobody there to allow it. */
  get wanted(): string[] {
    return [...this.refused].filter((path) => !this.policy.isAllowed(path));
  }

  /** For the model, beside the limits that the run was given. */
  describe(): string[] {
    return [
      this.globs.length ? `The user allows edits to: ${this.globs.join(', ')}.` : '',
      this.prefixes.length ? `These commands run without asking: ${this.prefixes.join('; ')}.` : '',
    ].filter(Boolean);
  }

  allowsCommand(line: string, shell: Shell): boolean {
    return this.prefixes.some((prefix) => startsWithCommand(line, prefix, shell));
  }

  grantCommand(prefix: string): void {
    this.prefixes.push(prefix);
    this.emit({ type: 'permission-granted', command: prefix });
  }

  /** The model's own request. Gives what it is told. */
  async request(asked: readonly string[], why: string): Promise<string> {
    const globs = [...new Set(asked.map((glob) => glob.trim().replace(/^\.\//, '')))];
    const problem = this.problemWith(globs);
    if (problem) return problem;
    const isCovered = matcher(this.globs);
    const fresh = globs.filter((glob) => !isCovered(glob));
    if (!fresh.length) return 'You may edit those already.';
    const text = `The model asks to edit ${listOf(fresh, MOST_GLOBS)}`;
    if (!this.person.present) throw new RunEnded('needs-human', `${text}: "${why}"`, { next: { allow: fresh } });
    if (!(await this.person.confirm(`${text}.`, { yes: 'Allow for this run', no: 'Decline' }, why))) {
      for (const glob of fresh) this.declined.add(glob);
      return 'The user declined. Those files stay protected.';
    }
    this.grant(fresh);
    return 'Granted for this run. Tests may be brought up to date, but not dropped, skipped or weakened.';
  }

  /** Offers a person the grant that would lift these objections to a patch. True if they gave it. */
  async offerFor(objections: readonly Objection[], summary: string): Promise<boolean> {
    const isDeclined = matcher([...this.declined]);
    const paths = this.noteRefused(objections).filter((path) => !isDeclined(path));
    if (!paths.length || !this.person.present) return false;
    const folders = [...new Set(paths.map((path) => this.widened(path)))];
    const isWider = folders.some((glob) => !paths.includes(glob));
    const inline = paths.filter((path) => objections.some((one) => one.path === path && one.kind === 'inline-test'));
    const answer = await this.person.choose(
      `The patch "${summary}" changes protected files. Allow edits to them for this run?`,
      [
        { id: 'yes', label: `Allow ${listOf(paths)}` },
        ...(isWider ? [{ id: 'folders', label: `Allow ${listOf(folders)}` }] : []),
        { id: 'no', label: 'Decline' },
      ],
      [
        ...(paths.length > 3 ? paths : []),
        ...(inline.length ? [`In ${listOf(inline)}, only the tests are protected.`] : []),
      ].join('\n') || undefined,
    );
    if (answer === 'no') for (const path of paths) this.declined.add(path);
    else this.grant(answer === 'folders' ? folders : paths);
    return answer !== 'no';
  }

  /** Gives the files among these objections that a grant would open. */
  noteRefused(objections: readonly Objection[]): string[] {
    const paths = [...new Set(objections.flatMap((one) => (needsGrant(one) && one.path ? [one.path] : [])))];
    if (!this.person.present) for (const path of paths) this.refused.add(path);
    return paths;
  }

  private grant(globs: string[]): void {
    this.globs.push(...globs);
    this.policy.allow(globs);
    this.emit({ type: 'permission-granted', paths: globs });
  }

  private widened(path: string): string {
    const folder = this.policy.isTest(path) ? TEST_FOLDER.exec(path)?.[0] : undefined;
    return folder ? `${folder}**` : path;
  }

  private problemWith(globs: string[]): string | undefined {
    if (globs.length > MOST_GLOBS) return `Ask for at most ${MOST_GLOBS} globs.`;
    for (const glob of globs) {
      if (!glob || posix.isAbsolute(glob) || /(?:^|\/)\.\.(?:\/|$)|\p{C}/u.test(glob))
        return `${JSON.stringify(glob)} is not a glob inside the workspace.`;
      const reason = this.policy.whyForbidden(glob);
      if (reason) return `${glob} is ${reason}, which nobody can let a patch change.`;
    }
    return undefined;
  }
}

export function needsGrant({ kind, level }: Objection): boolean {
  return level === 'protected' && LIFTED_BY_GRANT.includes(kind);
}
