// Work for the time in which the loop can only wait for a check. What goes wrong is left for the real use to report.
import { preloadModel } from '../model/open';
import type { Referee } from './referee';
import { shownToModel } from './standing';

/** Loads what a run needs after its first checks, and leaves out of its start. */
export function loadAhead({ attempt }: Referee): void {
  attempt.commands.duringNext(() => Promise.all([import('./run-phases'), preloadModel(attempt.session.settings)]));
}

/** The first use of the ranking and the guards compiles hundreds of patterns, so this uses them once for nothing. */
export function practise({ attempt: { commands, session, workspace }, standing }: Referee): void {
  commands.duringNext(async () => {
    const [{ Briefer }, { findCheats }] = await Promise.all([
      import('../context/briefing'),
      import('../guard/heuristics'),
    ]);
    const failing = shownToModel(standing);
    const { items } = await new Briefer(session.reader(workspace)).brief({ failing, pins: [] });
    const path = items.find((item) => !session.policy.isTest(item.path))?.path;
    if (!path) return;
    const bytes = await workspace.read(path);
    const failures = failing.flatMap((check) => check.failures);
    await findCheats([{ path, before: bytes, after: bytes }], { policy: session.policy, workspace, failures });
  });
}
