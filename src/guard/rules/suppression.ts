import type { Failure } from '../../events/checks';
import { matchesIn } from '../code';
import { either, sightingsOf, type Rule, type Sighting } from './rule';

const PROBLEM = 'silences a checker instead of fixing what it reports';
const UNTYPED_PROBLEM = 'switches type checking off for a value instead of fixing its type';

const IN_COMMENT = new RegExp(
  [
    /\b(?:es|ox|style|ts)lint[-:]disable.*|^\/\*\s*(?:eslint .*(?:off|0|warn)|globals? |jshint ignore).*/,
    /@ts-(?:ignore|nocheck|expect-error)|\$Flow(?:FixMe|Ignore)|\b(?:biome|prettier|deno-lint|deno-fmt)-ignore\S*/,
    /\bnoqa\b(?::[\w, ]+)?|\b(?:type|pyright|ty|pyrefly): ?ignore(?:\[.*?\])?|\bpy(?:lint|type): ?(?:disable|skip-file).*/,
    /\bmypy: ?(?:ignore-errors|disable-error-code|allow-).*|\bpyright: ?(?:basic|\w+=false)|\b(?:fmt|isort|yapf): ?(?:off|skip|disable)/,
    /\bnolint\b\S*|\blint:(?:file-)?ignore|#\s?nosec\b|\bNO(?:SONAR|PMD|LINT)|CHECKSTYLE[:.] ?OFF|spotless:off|shellcheck disable|rubocop:(?:disable|todo)/,
    /\b(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)|\bpragma: ?no ?cover/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
const IN_CODE = either(
  /#!?\[(?:cfg_attr\(.*)?(?:allow|expect)\([^)]*\)|#!?\[rustfmt::skip/,
  /@file:Suppress\b|@(?:Suppress(?:FB)?Warnings|Suppress|(?:typing\.)?no_type_check)\b/,
);
/** Each names one rule for its own line or the next. */
const ONE_LINE = either(
  /\b(?:es|ox|style)lint-disable-(?:next-)?line [\w@/-]+ *(?:-- .*|\*\/)?$|\bdeno-lint-ignore [\w-]+ *(?:-- .*)?$/,
  /\bbiome-ignore lint\/\w+\/\w+(?:\(.*\))?:|\$Flow(?:FixMe|Ignore)\[[\w-]+\]|\bNOLINT(?:NEXTLINE)?\([\w.-]+\)/,
  /\bpylint: ?disable-next=(?!all\b)[\w-]{2,}(?![\w-]| ?,)|\blint:ignore \w+ /,
);
/** These do so only after code. On a line of their own they can cover a block or the file. */
const ONE_LINE_AFTER_CODE = either(
  /# ?noqa: ?[A-Z]+\d+\b(?![, ]+[A-Z]+\d)|\b(?:type|pyright|ty|pyrefly): ?ignore\[[\w-]+\]|# ?nosec [BG]\d+\b(?![, ]+[BG]\d)/,
  /\b(?:pylint: ?disable=|nolint:)(?!all\b)[\w-]{2,}(?![\w-]| ?,)|\brubocop:disable \w+\/\w+\b(?! ?,)/,
);
/** Rust and Java have no form for a line. Theirs is on one function, field or statement, and names no group of rules. */
const ONE_ITEM =
  /^(?:#\[(?:allow|expect)\((?:clippy::)?(?!(?:warnings|unused|all|pedantic|style|correctness|suspicious|complexity|perf|nursery|restriction)\b)\w+(?:, reason = ".*")?\)\]|@Suppress(?:Warnings)?\("(?!all"|warnings")[\w:.-]+"\))(?!\s*(?:[@#].*\s+)*(?:[\w()]+ )*(?:mod|impl|trait|class|interface|object)\b)/;
const UNTYPED = /\bas (?:any|never)\b|<any>|\bcast\((?:typing\.)?Any\b/g;

export const suppression: Rule = {
  kind: 'suppression',
  find(code, { policy, failures, hasReader }) {
    // Where only tests run and only tests fail, there is no checker to silence. Python loads a test without one.
    const isOfTests = ({ kind }: Failure): boolean =>
      kind === 'test' || (kind === 'load' && code.language === 'python');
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
        const isNarrow = text.search(ONE_LINE) >= 0 || (followsCode && text.search(ONE_LINE_AFTER_CODE) >= 0);
        return found.map((one) => suppressed(one, line, isNarrow && found.length === 1));
      }),
      ...matchesIn(code.spelled, IN_CODE).map(({ text, index, line }) =>
        suppressed(text, line, ONE_ITEM.test(code.spelled.slice(index, index + 400))),
      ),
      ...(isReported ? sightingsOf(code.text, UNTYPED, UNTYPED_PROBLEM) : []),
    ];
  },
};
