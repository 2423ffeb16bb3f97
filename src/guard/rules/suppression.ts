import { either, sightingsOf, type Rule } from './rule';

const PROBLEM = 'silences a checker instead of fixing what it reports';

const IN_COMMENT = new RegExp(
  [
    /\b(?:es|ox|style|ts)lint[-:]disable.*|^\/\*\s*(?:eslint .*(?:off|0|warn)|globals? |jshint ignore).*/,
    /@ts-(?:ignore|nocheck|expect-error)|\$Flow(?:FixMe|Ignore)|\b(?:biome|prettier|deno-lint|deno-fmt)-ignore\S*/,
    /\bnoqa\b(?::[\w, ]+)?|\b(?:type|pyright|ty|pyrefly): ?ignore(?:\[.*?\])?|\bpy(?:lint|type): ?(?:disable|skip-file).*/,
    /\bmypy: ?(?:ignore-errors|disable-error-code|allow-).*|\bpyright: ?(?:basic|\w+=false)|\b(?:fmt|isort|yapf): ?(?:off|skip|disable)/,
    /\bnolint\b\S*|\blint:(?:file-)?ignore|#\s?nosec\b|\bNO(?:SONAR|PMD|LINT)|CHECKSTYLE[:.] ?OFF|spotless:off|shellcheck disable|rubocop:disable/,
    /\b(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)|\bpragma: ?no ?cover/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
const IN_CODE = either(
  /#!?\[(?:cfg_attr\(.*)?(?:allow|expect)\([^)]*\)|#!?\[rustfmt::skip/,
  /@(?:Suppress(?:FB)?Warnings|Suppress|(?:typing\.)?no_type_check)\b/,
);
const UNTYPED = /\bas (?:any|never)\b|: any\b|<any>|\bcast\((?:typing\.)?Any\b|(?::|->) (?:typing\.)?Any\b/g;

export const suppression: Rule = {
  kind: 'suppression',
  find(code, { policy, failures }) {
    // Where only tests run and only tests fail, there is no checker to silence.
    if (!policy.hasStaticChecks && failures.length > 0 && failures.every(({ kind }) => kind === 'test')) return [];
    const isReported = failures.some(({ kind, file }) => kind === 'diagnostic' && file === code.path);
    return [
      ...code.comments.flatMap(({ text, line }) =>
        (text.match(IN_COMMENT) ?? []).map((found) => ({
          key: found.replace(/\s+|-- .*/g, ''),
          line,
          problem: PROBLEM,
        })),
      ),
      ...sightingsOf(code.text, IN_CODE, PROBLEM),
      ...(isReported
        ? sightingsOf(code.text, UNTYPED, 'switches type checking off for a value instead of fixing its type')
        : []
      ).map((found) => ({ ...found, isNote: /^(?::|->)/.test(found.key) })),
    ];
  },
};
