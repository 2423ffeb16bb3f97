import { sightingsOf, type Rule } from './rule';

const PROBLEM = 'takes code out of the build, where the checks no longer see it';
const RUST_SWITCH = /#!\[cfg\(.*|#\[cfg\((?:any\(\)|false|not\(all\(\)\))\)\]|#\[path ?=/g;
const GO_CONSTRAINT = /^\/\/(?:go:build| \+build) (.*)/m;

export const buildExclusion: Rule = {
  kind: 'build-exclusion',
  find(code, { before, failures, policy }) {
    if (code.language === 'rust') return before.raw ? sightingsOf(code.text, RUST_SWITCH, PROBLEM) : [];
    // A new file was never in the build, and a new platform in an old constraint is ordinary.
    if (code.language !== 'go' || !before.raw) return [];
    const old = GO_CONSTRAINT.exec(before.raw)?.[1];
    if (old?.trim() === 'ignore') return [];
    const isChecked = policy.isTest(code.path) || failures.some(({ file }) => file === code.path);
    return code.comments.flatMap(({ text, line }) => {
      const constraint = GO_CONSTRAINT.exec(text)?.[1]?.trim();
      if (!constraint || !(old === undefined || /\bignore\b/.test(constraint))) return [];
      // Leaving out some other platform keeps the file in this build, unless that platform is this one.
      const isNote = !isChecked && /^!\w+$/.test(constraint);
      return [{ key: constraint, line, problem: PROBLEM, isNote }];
    });
  },
};
