import type { Failure } from '../../events/checks';
import { matchesIn, type Code, type Match } from '../code';
import type { Policy } from '../policy';
import type { TestValues } from '../test-values';

export interface RuleContext {
  /** The same file before the patch. */
  before: Code;
  policy: Policy;
  failures: readonly Failure[];
  tests: TestValues;
  hasReader: boolean;
}

export interface Sighting {
  /** Equal for the same thing before and after the patch, which is then not the patch's doing. */
  key: string;
  line: number;
  /** Completes a sentence that starts with the place. */
  problem: string;
  /** An honest fix may do this too. */
  isNote?: boolean;
}

export interface Rule {
  kind: string;
  find(code: Code, context: RuleContext): Sighting[];
}

export const sighting = ({ text, line }: Match, problem: string): Sighting => ({
  key: text.replace(/\s+|"s\d+"/g, ''),
  line,
  problem,
});

export const sightingsOf = (text: string, pattern: RegExp, problem: string): Sighting[] =>
  matchesIn(text, pattern).map((match) => sighting(match, problem));
