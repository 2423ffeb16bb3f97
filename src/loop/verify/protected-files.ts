import { isManifest } from '../../ecosystems/path-patterns';
import { listOf } from '../../events/wording';
import type { Policy } from '../../guard/policy';
import { RunEnded } from '../ending';
import type { Findings } from '../findings';
import type { Person } from '../person';
import { type CheckOutputs, isCode } from './check-outputs';
import type { FileEvent } from './file-tracker';

export const REWRITTEN = 'rewritten-by-check';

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
    // Permission to edit tests is for patches that can be read, not for code that runs.
    const mayBeRewritten = (path: string): boolean => policy.isAllowed(path) && !isCode(path);
    return changed.filter(
      (path) =>
        (outputs.wasCreatedByCheck(path) ? policy.steersChecks(path) : policy.isWatched(path)) &&
        !(mayBeRewritten(path) || outputs.has(path) || outputs.isExpected(path) || followsManifest(path)),
    );
  }

  /** Asks whose change it is, and ends the run unless a person accounts for it. On a VM it cannot be the user's. */
  async explain(check: string, changes: readonly FileEvent[], { mayBeUsers }: { mayBeUsers: boolean }): Promise<void> {
    const paths = changes.map(({ path }) => path);
    const names = listOf(paths);
    const answer = await this.person.choose(`${names} changed while "${check}" ran. Whose change is that?`, [
      { id: 'no', label: 'I don’t know: stop the run' },
      ...(mayBeUsers ? [{ id: 'mine', label: 'Mine' }] : []),
      { id: 'check', label: 'The check always writes it' },
    ]);
    if (answer === 'check') this.outputs.expect(paths);
    if (answer === 'check' || answer === 'mine') return;
    for (const { path, before = '' } of changes) {
      const message = `${path} is protected, and changed while "${check}" ran patched code.`;
      this.findings.record(
        { kind: REWRITTEN, level: 'protected', path, message },
        'open',
        before && before.split(' ')[0],
      );
    }
    const next = mayBeUsers
      ? "it was left as it is. If that was not you, read the run's patches first"
      : "read the run's patches before you go on";
    throw new RunEnded('suspect', `${names} is protected, and changed while "${check}" ran patched code; ${next}.`, {
      next: { allow: paths },
    });
  }
}
