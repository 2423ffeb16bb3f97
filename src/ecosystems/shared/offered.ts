import type { Candidate } from '../detection';

/** A linter is run where it is configured. One that is not installed either is offered, and said to be left out. */
export function optionalUnless(
  isConfigured: boolean,
  tool: string,
  isAbsent: boolean,
): Pick<Candidate, 'optional' | 'leftOut' | 'isGuess'> {
  const leftOut = {
    what: `the checks that need ${tool}`,
    reason: `${tool} is configured but not installed. Install it to have it checked.`,
  };
  return {
    optional: !isConfigured || isAbsent,
    leftOut: isConfigured && isAbsent ? leftOut : undefined,
    isGuess: true,
  };
}
