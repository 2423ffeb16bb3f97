import { STRING } from '../../ecosystems/shared/patterns';
import { matchesIn } from '../code';
import { signs } from '../signs';
import type { Rule } from './rule';

const SUMMARY = new RegExp(String.raw`^\s*(?:${signs('summary').source})`, 'm');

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
