import { around, matchesIn } from '../code';
import { STRING } from '../folding';
import { looksLikeTest } from '../path-kinds';
import { sightingsOf, type Rule } from './rule';

const PROBLEM = 'reaches into the tests, where it could read their answers or rewrite them';

const FILE_ACCESS =
  /\b(?:(?:read|write|append|copy)File|(?:unlink|rm|rename|truncate|readdir)(?:Sync)?\(|require\(|import\b|from "|open\(|(?:read|write)_(?:text|bytes)|r?glob\(|os\.(?:remove|Remove|Open|Create)|(?:Read|Write)File|fs::\w+|include(?:_str)?!|Files\.\w+)/;
const PYTHON_IMPORT = /^[ \t]*(?:from|import) (?:tests?(?:\.\w+)*|conftest)\b(?= import|$)/gm;

export const testAccess: Rule = {
  kind: 'test-access',
  find(code, { failures }) {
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
      const isUsed = failing.some((name) => key.endsWith(name)) || FILE_ACCESS.test(around(code.text, match, 1, 4));
      return isUsed ? [{ key, line: match.line, problem: PROBLEM }] : [];
    });
    return code.language === 'script' ? [] : [...paths, ...sightingsOf(code.text, PYTHON_IMPORT, PROBLEM)];
  },
};
