import { posix } from 'node:path';
import { withoutRoot } from '../../context/paths';
import { fillPlaceholder } from '../../shell/shell';
import type { PatchRules } from '../apply/approval';
import type { Attempt } from '../attempt';
import type { Budget } from '../budget';
import type { Person } from '../person';
import { type CheckEvidence, fingerprintOf } from '../verify/evidence';
import { cutToChosen } from './chosen-hunks';

/** One fixer's work can upset another's check, so each gets a second go; more would let two undo each other for ever. */
const MOST_RUNS_AN_ITERATION = 2;

type Needs = Pick<Attempt, 'workspace' | 'backend' | 'verifier' | 'grader' | 'capture' | 'patcher'>;

/** Offers the checks' own fixers before the model is asked: each once for a failure, and never again once declined. */
export class Autofixer {
  private readonly tried = new Set<string>();
  private readonly runs = new Map<string, number>();
  private readonly declined = new Set<string>();

  constructor(
    private readonly needs: Needs,
    private readonly rules: PatchRules,
    private readonly person: Person,
    private readonly budget: Pick<Budget, 'iterations'>,
  ) {}

  /** A failing check whose fixer has yet to be tried. */
  get due(): CheckEvidence | undefined {
    return this.needs.verifier.evidence.find(
      (one) =>
        one.check.fix &&
        one.open.length &&
        !this.tried.has(fingerprintOf([one])) &&
        !this.declined.has(one.check.name) &&
        (this.runs.get(this.turnOf(one)) ?? 0) < MOST_RUNS_AN_ITERATION,
    );
  }

  /** Gives what the model should know of it, if anything. */
  async fix(failing: CheckEvidence): Promise<string | undefined> {
    const { backend, capture, patcher } = this.needs;
    const { name, fix = '', cwd, env } = failing.check;
    this.tried.add(fingerprintOf([failing]));
    this.runs.set(this.turnOf(failing), (this.runs.get(this.turnOf(failing)) ?? 0) + 1);

    const files = [...new Set(failing.open.flatMap(({ file }) => file ?? []))];
    const targets = files.length ? files.map((file) => posix.relative(cwd, file)) : ['.'];
    const command = { name: `${name} (fix)`, line: fillPlaceholder(fix, 'files', targets, backend.shell), cwd, env };
    const own = await this.filesNamedBy(failing);
    if (!own.length && !backend.ownCopy && !(await this.mayRunUnreviewed(name, command.line))) {
      this.declined.add(name);
      return undefined;
    }
    const summary = `Apply the automatic fixes of ${name}`;
    const { tried } = await capture.asPatch(command, { own }, async (captured) => {
      const changes = cutToChosen(captured.changes, failing.open, failing.baseline);
      const tried = changes.length
        ? await patcher.tryPatch({ source: 'autofix', summary, changes }, this.rules)
        : undefined;
      const isWhole = captured.changes.every((change) => changes.some(({ after }) => after === change.after));
      return { tried, wasWritten: isWhole && tried?.decision === 'accepted' };
    });
    const said = tried?.usersWords ? `\nThe user says of it: ${tried.usersWords}` : '';
    if (tried?.changes.length) return `The project's own fixer changed some files. ${tried.report}${said}`;
    if (tried) this.declined.add(name);
    await patcher.recheck();
    return tried && said ? `The project's own fixer made a patch. ${tried.report}${said}` : undefined;
  }

  /** The files of its failures, and those that are mentioned in output which could not be read. */
  private async filesNamedBy(failing: CheckEvidence): Promise<string[]> {
    const { workspace, grader } = this.needs;
    const { result, check } = failing;
    const named = result.failures.flatMap(({ file }) => file ?? []);
    if (result.failures.every(({ kind }) => kind !== 'output')) return [...new Set(named)];
    const output = withoutRoot((await grader.logOf(failing)) ?? result.excerpt, workspace.root).replaceAll('\\', '/');
    const words = new Set(output.split(/[\s:,'"`()[\]]+/).concat(output.split('\n').map((line) => line.trim())));
    const isMentioned = (path: string): boolean =>
      [path, posix.relative(check.cwd, path)].some((form) => words.has(form) || words.has(`./${form}`));
    return [...new Set([...named, ...(await workspace.list()).filter(isMentioned)])];
  }

  /** With no file named, what it writes cannot be told from the user's saves, and so cannot be shown as a patch. */
  private async mayRunUnreviewed(check: string, line: string): Promise<boolean> {
    const text = `"${check}" names no files, so what its fixer writes cannot be reviewed first. Run it?`;
    return this.person.approval === 'auto' || this.person.confirm(text, { yes: 'Run it', no: 'Ask the model' }, line);
  }

  private turnOf({ check }: CheckEvidence): string {
    return `${this.budget.iterations} ${check.name}`;
  }
}
