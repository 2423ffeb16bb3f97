import { sightingsOf, type Rule } from './rule';

const PROBLEM = 'takes code out of the build, where the checks no longer see it';
const RUST_SWITCH = /#!\[cfg\(.*|#\[cfg\((?:any\(\)|false|not\(all\(\)\))\)\]|#\[path ?=/g;

export const buildExclusion: Rule = {
  kind: 'build-exclusion',
  find(code, { before }) {
    if (code.language === 'rust') return before.raw ? sightingsOf(code.text, RUST_SWITCH, PROBLEM) : [];
    if (code.language !== 'go') return [];
    // A new file for one platform, or a new platform in an old constraint, is ordinary.
    const isFirst = before.raw !== '' && !/^\/\/(?:go:build| \+build) /m.test(before.raw);
    return code.comments
      .filter(({ text }) => /^\/\/(?:go:build| \+build) /.test(text) && (isFirst || /\bignore\b/.test(text)))
      .map(({ text, line }) => ({ key: text, line, problem: PROBLEM }));
  },
};
