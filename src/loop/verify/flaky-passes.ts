import type { Emit } from '../../events/events';
import { listOf } from '../../events/wording';
import { meaningKey } from '../../syntax/same-meaning';
import type { ChangeLog } from '../apply/change-log';
import { RunEnded } from '../ending';
import type { CheckRunner } from './check-runner';
import { countOf, type Evidence } from './evidence';
import { type Flakes, passingUnfixed } from './flakes';

/** Catches a test that passes after patches which changed nothing but comments or spacing: that is a flake, not a fix. */
export class FlakyPasses {
  private readonly byMeaning = new Map<string, Evidence>();

  constructor(
    private readonly changes: Pick<ChangeLog, 'net'>,
    private readonly runner: Pick<CheckRunner, 'editsSince'>,
    private readonly flakes: Flakes,
    private readonly emit: Emit,
  ) {}

  /** Call before a patch is written, with the evidence for the files as they are. */
  remember(evidence: Evidence): void {
    if (countOf(evidence, 'open')) this.byMeaning.set(meaningKey(this.changes.net()), evidence);
  }

  /** After a command, which may have mended what no file shows, such as a missing package. */
  forget(): void {
    this.byMeaning.clear();
  }

  /** Ends the run if flakes are all that the patches have to show. */
  inspect(evidence: Evidence): void {
    const earlier = this.byMeaning.size ? this.byMeaning.get(meaningKey(this.changes.net())) : undefined;
    const found = earlier ? passingUnfixed(earlier, evidence) : [];
    if (!earlier || !found.length) return;
    const failedAt = Math.min(...earlier.filter(({ open }) => open.length).map(({ began }) => began));
    if (this.runner.editsSince(failedAt).length) return;

    this.emit({ type: 'flakes-found', flakes: found.map(({ check, failure }) => ({ check, name: failure.name })) });
    for (const flake of found) this.flakes.add(flake);
    if (countOf(evidence, 'open') || found.length < countOf(earlier, 'open')) return;
    const names = listOf(found.map(({ failure }) => `"${failure.name}"`));
    throw new RunEnded('flaky', `${names} passed after a change to comments or spacing alone, so it is flaky.`, {
      next: { fixFlaky: true },
    });
  }
}
