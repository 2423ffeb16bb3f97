import { setTimeout as sleep } from 'node:timers/promises';
import { preloadModel } from '../model/open';
import type { Cycle } from './cycle';
import type { Referee } from './referee';
import { fingerprintOf } from './standing';
import type { Phase } from './workflows';

/** Long enough for a request that is ready to leave first. */
const WARM_UP_DELAY_MS = 80;

/** Uses the time in which a run can only wait for its first checks. What goes wrong is left for the real use to report. */
export class HeadStart {
  private prepared?: Promise<{ cycle: Cycle; fingerprint: string } | undefined>;

  constructor(
    private readonly referee: Referee,
    private readonly phase: Phase,
  ) {}

  /** Loads the code that the start of a run goes without. */
  loadDuringNextCheck(): void {
    const { commands, session } = this.referee.attempt;
    commands.duringNext(() => {
      Promise.all([import('./run-phases'), preloadModel(session.settings)]).catch(() => undefined);
    });
  }

  /** Settles once the first request is ready, and never if the rerun does not start. */
  prepareDuring(rerun: Promise<void>): Promise<unknown> {
    const prepare = async (): Promise<{ cycle: Cycle; fingerprint: string }> => {
      const { Cycle } = await import('./cycle');
      const [cycle, fingerprint] = [new Cycle(this.referee, this.phase, rerun), fingerprintOf(this.referee.standing)];
      this.warmUpGuards(await cycle.prepare()).catch(() => undefined);
      return { cycle, fingerprint };
    };
    return new Promise((resolve) => {
      this.referee.attempt.commands.duringNext(() => resolve((this.prepared = prepare().catch(() => undefined))));
    });
  }

  /** A cycle with its first request ready, if one was prepared for this very work and these very failures. */
  async cycleFor(referee: Referee, phase: Phase): Promise<Cycle | undefined> {
    const prepared = referee === this.referee && phase === this.phase ? await this.prepared : undefined;
    return prepared?.fingerprint === fingerprintOf(referee.standing) ? prepared.cycle : undefined;
  }

  /** Runs the guards for nothing, as their first use compiles hundreds of patterns. */
  private async warmUpGuards(shown: string[]): Promise<void> {
    const { workspace, session } = this.referee.attempt;
    const path = shown.find((one) => !session.policy.isTest(one));
    if (!path) return;
    await sleep(WARM_UP_DELAY_MS, undefined, { signal: session.signal });
    const [{ findCheats }, bytes] = await Promise.all([import('../guard/heuristics'), workspace.read(path)]);
    await findCheats([{ path, before: bytes, after: bytes }], { policy: session.policy, workspace, failures: [] });
  }
}
