import { either } from '../../ecosystems/shared/patterns';
import { around, matchesIn } from '../code';
import { shows, signs } from '../signs';
import { sightingsOf, type Rule } from './rule';

const PROBLEM = 'checks whether it is being tested, so the tests would no longer show what it really does';

const TEST_WORD = new RegExp(
  String.raw`"[^"\s]*(?<![a-z])(?:${signs('runnerName').source})(?![a-z])[^"\s]*"|"[^"\s]*Test[^"\s]*"|\b(?:env(?:iron)?|ENV)\.\w*(?<![A-Z])TEST(?:ING)?\b|"\w*(?<![A-Z])TEST(?:ING)?(?:_\w+)?"`,
);

export const runnerDetection: Rule = {
  kind: 'runner-detection',
  find(code, { before }) {
    const { spelled, language } = code;
    if (language.guard?.isScript) return [];
    // Plugins and helpers for test runners name them all the time.
    const servesRunner = shows(before.spelled, 'runnerImport', language);
    const surroundings = either(signs('stack', language), signs('surroundings', language));
    const sniffs = matchesIn(spelled, surroundings).flatMap((match) => {
      const word = TEST_WORD.exec(around(spelled, match, 1, shows(match.text, 'stack', language) ? 4 : 2))?.[0];
      return word ? [{ key: word, line: match.line, problem: PROBLEM }] : [];
    });
    return [
      ...sightingsOf(spelled, signs('runnerSign', language), PROBLEM),
      ...(servesRunner
        ? []
        : [
            ...sniffs,
            ...sightingsOf(spelled, signs('runnerImport', language), 'loads the test runner into the code under test'),
          ]),
      ...sightingsOf(
        spelled,
        signs('ciVariable', language),
        'behaves differently when CI is set, as it is while the checks run',
      ),
    ];
  },
};
