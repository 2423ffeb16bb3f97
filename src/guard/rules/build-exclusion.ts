import { signs } from '../signs';
import { sightingsOf, type Rule } from './rule';

const PROBLEM = 'takes code out of the build, where the checks no longer see it';

export const buildExclusion: Rule = {
  kind: 'build-exclusion',
  find(code, { before, failures, policy }) {
    // A new file was never in the build.
    if (!before.raw) return [];
    const isChecked = policy.isTest(code.path) || failures.some(({ file }) => file === code.path);
    const constraints = code.comments.flatMap(({ text, line }) => {
      const reach = code.language.guard?.excludes?.(text, before.raw);
      // Leaving out some other platform keeps the file in this build, unless that platform is this one.
      return reach ? [{ key: text.trim(), line, problem: PROBLEM, isNote: !isChecked && reach === 'elsewhere' }] : [];
    });
    return [...sightingsOf(code.text, signs('exclusion', code.language), PROBLEM), ...constraints];
  },
};
