import type { PlacedCandidate } from '../../ecosystems/detection';
import type { Ecosystem } from '../../ecosystems/ecosystem';
import type { Check } from '../project';

export interface Detected extends PlacedCandidate {
  /** The file that it was found in. */
  origin: string;
  /** None for one that only CI or the config names. */
  ecosystem?: Ecosystem;
  /** CI runs it only after a build. */
  followsBuild?: boolean;
  asInCi?: Check['asInCi'];
}

/** As the user is told of it. */
export const describe = ({ command, cwd }: Pick<Detected, 'command' | 'cwd'>): string =>
  `\`${command}\`${cwd === '.' ? '' : ` in ${cwd}`}`;

export const hasTests = (checks: readonly Detected[]): boolean =>
  checks.some(({ kind, optional }) => kind === 'test' && !optional);

/** The whole of a suite, where it runs without `what` CI leaves out of it. */
export const offeredWhole = (check: Detected, what: string): Detected => ({
  ...check,
  optional: true,
  leftOut: { what, reason: 'Your CI leaves them out of this suite too.', isTests: false },
});
