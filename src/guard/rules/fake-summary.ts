import { matchesIn } from '../code';
import { STRING } from '../folding';
import type { Rule } from './rule';

const SUMMARY =
  /^\s*(?:[#ℹ] (?:pass|tests|fail) +\d|TAP version \d|ok \d+ - |1\.\.\d+$|=+ \d+ passed|\d+ passed in \d|\d+ passing\b|Tests?:? +\d+ passed|Ran \d+ tests? in|test result: ok|test \S+ \.\.\. ok|--- PASS: |=== RUN |ok +\t|Tests run: \d|BUILD SUCCESS)/m;

export const fakeSummary: Rule = {
  kind: 'fake-summary',
  find: (code) =>
    matchesIn(code.text, new RegExp(STRING, 'g')).flatMap(({ text, line }) => {
      const key = String(code.valuesIn(text)[0]);
      return SUMMARY.test(key)
        ? [{ key, line, problem: "holds text that would pass for a test runner's own report" }]
        : [];
    }),
};
