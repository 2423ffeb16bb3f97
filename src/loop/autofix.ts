import { posix } from 'node:path';
import { fillPlaceholder } from '../config/shell';
import { capture } from './capture';
import { land } from './landing';
import type { Referee } from './referee';
import { fingerprintOf } from './standing';
import type { Phase } from './workflows';

/** One fixer's work can upset another's check, so each gets a second go; more would let two undo each other for ever. */
const MOST_RUNS_AN_ITERATION = 2;

/** Offers the checks' own fixers before the model is asked: each once for a failure, and never again once declined. */
export class Autofixer {
  private readonly tried = new Set<string>();
  private readonly runs = new Map<string, number>();
  private readonly declined = new Set<string>();

  constructor(
    private readonly referee: Referee,
    private readonly phase: Phase,
  ) {}

  /** The summary of the fix that was applied, if there was one to apply. */
  async fix(ready: Promise<void>): Promise<string | undefined> {
    const { attempt, standing } = this.referee;
    if (!attempt.canRun || this.phase.edits !== 'source') return undefined;
    for (const reading of standing) {
      const { name, fix, cwd, env } = reading.check;
      const key = fingerprintOf([reading]);
      if (!fix || !reading.open.length || this.tried.has(key) || this.declined.has(name)) continue;
      const turn = `${attempt.session.store.state.iterations} ${name}`;
      const runs = this.runs.get(turn) ?? 0;
      if (runs === MOST_RUNS_AN_ITERATION) continue;
      this.runs.set(turn, runs + 1);
      this.tried.add(key);
      await ready;

      const files = [...new Set(reading.open.flatMap(({ file }) => file ?? []))];
      const targets = files.length ? files.map((file) => posix.relative(cwd, file)) : ['.'];
      const line = fillPlaceholder(fix, 'files', targets, attempt.backend.shell);
      const command = { name: `${name} (fix)`, line, cwd, env };
      const { changes } = await attempt.trying([], (workspace) => capture(attempt, workspace, command, files));
      if (!changes.length) continue;
      const summary = `Apply the automatic fixes of ${name}`;
      if ((await land(this.referee, this.phase, { source: 'autofix', summary, changes })).changes.length)
        return summary;
      this.declined.add(name);
    }
    return undefined;
  }
}
