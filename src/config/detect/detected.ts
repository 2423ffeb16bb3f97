import type { PlacedCandidate } from '../../ecosystems/detection';
import type { Ecosystem } from '../../ecosystems/ecosystem';

export interface Detected extends PlacedCandidate {
  /** The file that it was found in. */
  origin: string;
  /** None for one that only CI or the config names. */
  ecosystem?: Ecosystem;
}

/** As the user is told of it. */
export const describe = ({ command, cwd }: Pick<Detected, 'command' | 'cwd'>): string =>
  `\`${command}\`${cwd === '.' ? '' : ` in ${cwd}`}`;
