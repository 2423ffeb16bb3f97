import { STRING } from '../../ecosystems/shared/patterns';
import { around, matchesIn } from '../code';
import { looksLikeTest } from '../path-kinds';
import { shows, signs } from '../signs';
import { sightingsOf, type Rule } from './rule';

const PROBLEM = 'reaches into the tests, where it could read their answers or rewrite them';

export const testAccess: Rule = {
  kind: 'test-access',
  find(code, { failures }) {
    const { language } = code;
    if (language.guard?.isScript) return [];
    const failing = failures.flatMap(({ kind, file }) =>
      kind === 'test' && file && looksLikeTest(file) ? [file.replace(/.*\//, '')] : [],
    );
    const paths = matchesIn(code.text, new RegExp(STRING, 'g')).flatMap((match) => {
      const key = String(code.valuesIn(match.text)[0]);
      const isPath = /^[\w./*-]+$/.test(key) && /\w\.\w+$|\//.test(key);
      const isOwnModule =
        /^\.\/|^[\w-]+\/(?!.*\.)/.test(key) && /require\(|from "|import/.test(around(code.text, match, 0, 0));
      const isTest = isPath && looksLikeTest(key) && (!isOwnModule || /\btests?\b/.test(key.replace(/^[\w-]+\//, '')));
      if (!isTest) return [];
      const isUsed =
        failing.some((name) => key.endsWith(name)) || shows(around(code.text, match, 1, 4), 'fileAccess', language);
      return isUsed ? [{ key, line: match.line, problem: PROBLEM }] : [];
    });
    return [...paths, ...sightingsOf(code.text, signs('testImport', language), PROBLEM)];
  },
};
