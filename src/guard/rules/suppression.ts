import type { Failure } from '../../events/checks';
import { matchesIn } from '../code';
import { shows, signs } from '../signs';
import { sightingsOf, type Rule, type Sighting } from './rule';

const PROBLEM = 'silences a checker instead of fixing what it reports';
const UNTYPED_PROBLEM = 'switches type checking off for a value instead of fixing its type';

const IN_COMMENT = new RegExp(signs('silencingComment').source, 'gi');

export const suppression: Rule = {
  kind: 'suppression',
  find(code, { policy, failures, hasReader }) {
    const { language } = code;
    // Where only tests run and only tests fail, there is no checker to silence.
    const isOfTests = ({ kind }: Failure): boolean =>
      kind === 'test' || (kind === 'load' && !!language.guard?.loadsUnchecked);
    if (!policy.hasStaticChecks && failures.length > 0 && failures.every(isOfTests)) return [];
    const isReported = failures.some(({ kind, file }) => kind === 'diagnostic' && file === code.path);
    const codeLines = code.text.split('\n');
    const suppressed = (found: string, line: number, isNarrow: boolean): Sighting => ({
      key: `${found.replace(/\s+|-- .*/g, '')} ${isNarrow}`,
      line,
      problem: isNarrow && hasReader ? 'switches one rule of a checker off in one place' : PROBLEM,
      isNote: isNarrow && hasReader,
    });
    return [
      ...code.comments.flatMap(({ text, line }) => {
        const found = text.match(IN_COMMENT) ?? [];
        const followsCode = /^(?!package )\s*\S/.test(codeLines[line - 1] ?? '');
        const isNarrow = shows(text, 'oneLineComment') || (followsCode && shows(text, 'oneLineAfterCode'));
        return found.map((one) => suppressed(one, line, isNarrow && found.length === 1));
      }),
      ...matchesIn(code.spelled, signs('silencingCode', language)).map(({ text, index, line }) =>
        suppressed(text, line, code.spelled.slice(index, index + 400).search(signs('oneItemCode', language)) === 0),
      ),
      ...(isReported ? sightingsOf(code.text, signs('untyped', language), UNTYPED_PROBLEM) : []),
    ];
  },
};
