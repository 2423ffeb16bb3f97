import { listOf } from '../../events/wording';
import { isManifest } from '../../guard/path-kinds';
import type { Policy } from '../../guard/policy';
import { RunEnded } from '../ending';
import type { Findings } from '../findings';
import type { Person } from '../person';
import type { CheckOutputs } from './check-outputs';

/** Watches for patched code that rewrites the checks that judge it. It changes no file, as the change may be the user's. */
export class ProtectedFiles {
  constructor(
    private readonly policy: Pick<Policy, 'isWatched' | 'isAllowed' | 'steersChecks'>,
    private readonly outputs: CheckOutputs,
    private readonly person: Person,
    private readonly findings: Findings,
  ) {}

  /** Those of the changed files that a check has no business writing. `patched` are the files that the run changed. */
  among(changed: readonly string[], patched: readonly string[]): string[] {
    const { policy, outputs } = this;
    const followsManifest = (path: string): boolean =>
      isManifest(path) && !policy.steersChecks(path) && patched.some(isManifest);
    return changed.filter(
      (path) =>
        (outputs.wasCreatedByCheck(path) ? policy.steersChecks(path) : policy.isWatched(path)) &&
        !(policy.isAllowed(path) || outputs.has(path) || outputs.isExpected(path) || followsManifest(path)),
    );
  }

  /** Asks whose change it is, and ends the run unless a person accounts for it. On a VM it cannot be the user's. */
  async explain(check: string, paths: readonly string[], { mayBeUsers }: { mayBeUsers: boolean }): Promise<void> {
    const names = listOf(paths);
    const answer = await this.person.choose(`${names} changed while "${check}" ran. Whose change is that?`, [
      { id: 'no', label: 'I don’t know: stop the run' },
      ...(mayBeUsers ? [{ id: 'mine', label: 'Mine' }] : []),
      { id: 'check', label: 'The check always writes it' },
    ]);
    if (answer === 'check') this.outputs.expect(paths);
    if (answer === 'check' || answer === 'mine') return;
    for (const path of paths) {
      const message = `${path} is protected, and changed while "${check}" ran patched code.`;
      this.findings.record({ kind: 'rewritten-by-check', level: 'forbidden', path, message }, 'open');
    }
    const next = mayBeUsers
      ? "it was left as it is. If that was you, run again; if not, read the run's patches first"
      : "read the run's patches before you go on";
    throw new RunEnded('suspect', `${names} is protected, and changed while "${check}" ran patched code; ${next}.`);
  }
}
