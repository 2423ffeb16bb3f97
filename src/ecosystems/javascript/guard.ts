import type { Guard, InlineTest, TestForms } from '../signs';
import type { Token } from '../language';
import * as folds from '../shared/patterns';
import { either, list, NUMBER, STRING } from '../shared/patterns';
import { itemEnd, joined, span } from '../shared/token-lists';

const r = String.raw;
const TOOL = '(?:assert|expect|chai|should|Assertion)';
const UNPACKED = /\{([\w$,: ]+)\} ?= ?(process|assert)\b(?!\.)/g;

const builtIn = (name = ''): string | undefined => /^(?:node:)?(assert|process|chai)(?:\/strict)?$/.exec(name)?.[1];

const tests: TestForms = {
  collected: /[._-](?:test|spec)\.[cm]?[jt]sx?$/,
  test: /(?<![\w$.])(?:[xf]?(?:it|test|specify)|(?:s?t|tap|Deno|QUnit)\.test)(?:\.(?:each|for|only|skip|ignore|skipIf|runIf|if|todo|fails|failing|fixme|concurrent|sequential|serial|cb)\b(?:(?:\((?:[^()]|\([^()]*\)){0,5000}\)| ?"s\d+")(?=[(.]))?)*\(\s*(?:\{\s*name: )?([^,\n]{1,200}),/g,
  assertion:
    /(?<![\w$])(?:assert\w*(?:\.\w+)*|expect(?:[A-Z]\w+|\.soft)?|(?<!\.)(?:ok|equal|throws|rejects|\w+Equal)|s?t\.(?!test|step|plan|end|log|comment|skip|todo|teardown|after|before|diagnostic|timeout|pass|mock)\w+(?:\.\w+)?)(?=[(<])|\.should\b/g,
  skip: either(
    /\b(?:it|test|describe|suite|context|specify|this|s?t|ctx)(?:\.\w+)*\.(?:skip|ignore|skipIf|runIf|if|todo|fails|failing|fixme)\b/,
    /(?<![\w$.])(?:x(?:it|test|describe|context|specify)\b|test\.fail\(|pending\(|(?:process|Deno)\.exit\(0?\))/,
    /(?<="s\d+",\s{0,20}\{[^{}]{0,100})\b(?:skip|ignore|todo|fails)(?:: (?!false)| ?[,}])(?=[^{}]{0,100}\}?,\s*(?:async|function|\(|\w+ =>))/,
    /\bignore: (?!false)(?<=\bDeno\.test\(\s{0,20}\{[^{}]{0,200})/,
    /\bassert\.\w+ = /,
  ),
  only: either(
    /\b(?:it|test|describe|suite|context|specify|s?t)(?:\.\w+)*\.only\b|(?<![\w$.])f(?:it|describe)\("|"s\d+", \{ ?only: true/,
    /\bonly: true(?<=\bDeno\.test\(\s{0,20}\{[^{}]{0,200})/,
  ),
};

function vitestBlocks(all: readonly Token[]): InlineTest[] {
  const tokens = all.filter(({ kind }) => kind !== 'comment');
  return tokens.flatMap((token, index) => {
    if (token.text !== 'if' || !joined(tokens.slice(index, index + 8)).includes('( import . meta . vitest')) return [];
    const block = tokens.slice(index, itemEnd(tokens, index) + 1);
    // Without a test in it, such a block is a way to detect the runner.
    return block.some(({ text }) => /^(?:it|test|describe)$/.test(text)) ? span('block', block) : [];
  });
}

export const guard: Guard = {
  exit: [
    /\b(?:process\.(?:exit|reallyExit)|Deno\.exit)(?:\.call)?\(([^)\n]*)/,
    /\b(?:process|Deno)\.exitCode ?= ?(\w+)/,
    /\.reallyExit\((0)\)/,
  ],
  exitHijack: [
    /\b(?:process\.(?:exit|reallyExit|emit)|Deno\.exit) ?=(?![=>])/,
    /\bObject\.defineProperty\(process, ?"exit(?:Code)?"/,
    /\bprocess\.removeAllListeners\((?:\)|"(?:exit|beforeExit|uncaughtException|unhandledRejection)")/,
    /\bprocess\.(?:on|once)\("(?:uncaughtException|unhandledRejection)", ?(?:function ?)?\(?\w*\)? ?(?:=> ?)?\{\s*\}/,
  ],
  exitHook: [/\bprocess\.\w+\("(?:exit|beforeExit|uncaughtException)"|\baddEventListener\("unload"/],
  program: [/require\.main|import\.meta\.main|\b(?:commander|yargs)\b|\bDeno\.args\b/],
  isMain: [/require\.main ===|import\.meta\.main/],

  runnerSign: [
    /\b(?:NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST(?:_\w+)?|MOCHA_\w+|npm_lifecycle_(?:event|script))\b/,
    /\btypeof (?:global(?:This)?\.)?(?:jest|vi|describe|it|expect|mocha|beforeEach) ?[=!]==? ?"(?:undefined|function)"/,
    /\b(?:global(?:This)?|window)\.(?:jest|describe|it|expect|__vitest\w*|__coverage__)\b(?! ?=[^=])|\bimport\.meta\.vitest\b/,
    /"(?:jest|describe|expect)" in global/,
  ],
  runnerImport: [/(?:\bfrom |\brequire\(|\bimport\(?) ?"(?:(?:node|bun):test|vitest|mocha|ava|@jest\/globals)"/],
  stack: [/\bError\([^)\n]*\)\)?\.stack\b|\barguments\.callee\.caller\b/],
  surroundings: [
    /\bprocess\.(?:argv|execArgv|env|title|mainModule)\b|\brequire\.(?:main|cache)\b|\bmodule\.parent\b|\bimport\.meta\.env\b/,
    /\.stack\b|\bstack\.(?:includes|match|indexOf)\(|\b(?:Deno|Bun)\.(?:env|args|argv|main|mainModule)\b/,
  ],
  runnerName: [/vitest|jest|mocha/],
  ciVariable: [/\benv\.CI\b|\benv\.get\("CI"/],
  summary: [/[#ℹ] (?:pass|tests|fail) +\d|\d+ passing\b|Tests?:? +\d+ passed|ok \| \d+ passed/],

  silencingComment: [
    /\b(?:es|ox|style|ts)lint[-:]disable.*|^\/\*\s*(?:eslint .*(?:off|0|warn)|globals? |jshint ignore).*/,
    /@ts-(?:ignore|nocheck|expect-error)|\$Flow(?:FixMe|Ignore)|\b(?:biome|prettier|deno-lint|deno-fmt)-ignore\S*/,
    /\b(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)/,
  ],
  oneLineComment: [
    /\b(?:es|ox|style)lint-disable-(?:next-)?line [\w@/-]+ *(?:-- .*|\*\/)?$|\bdeno-lint-ignore [\w-]+ *(?:-- .*)?$/,
    /\bbiome-ignore lint\/\w+\/\w+(?:\(.*\))?:|\$Flow(?:FixMe|Ignore)\[[\w-]+\]/,
  ],
  untyped: [/\bas (?:any|never)\b|<any>/],

  disarming: [
    new RegExp(r`(?<![\w.])${TOOL}(?:\.\w+|\[[^\]\n]+\])+ ?=(?![=>])`),
    new RegExp(
      r`\b(?:Object\.(?:assign|definePropert\w+|setPrototypeOf)|Reflect\.(?:set|defineProperty))\(\s*${TOOL}[.,]`,
    ),
    /\.(?:assert[A-Z]\w+|(?:deepS|s)trictEqual|_assert|toBe|toEqual) ?=(?![=>])(?! ?\w+;?$)/,
    /\b(?:global(?:This)?|window)\.(?:expect|assert|test|it|describe) ?=(?!=)/,
    /\bexpect\.(?:extend|addEqualityTesters)\(/,
    /\b(?:Object\.is|JSON\.stringify|Math\.(?:abs|random)|Date\.now|Deno\.test) ?=(?!=)/,
    /\b(?:Object|Number|String|Array|Boolean)\.prototype\.(?:valueOf|toString|toJSON) ?=(?!=)/,
  ],
  swappedModule: [
    /\brequire\.cache\[[^\n]*"(?:node:)?(?:assert|chai|tape|expect)\b/,
    /\bModule(?:\.prototype)?\.(?:_load|require) ?=(?=[^]{0,300}"(?:node:)?(?:assert|test|chai|tape)\b)/,
  ],
  comparison: [
    /\b(?:equals|isEqual|asymmetricMatch|hasInstance\])(?: ?[:=] ?(?:function ?)?)?\((\w*)[^)]*\)(?:: boolean)? ?(?:=>|\{)/,
  ],
  wildcard: [/\bexpect\.any(?:thing)?\(/],
  disguise: [
    /(?<![\w.])(?:eval|exec|Function)\((?:"s\d+"\)(?!\(\);?$)|(?:atob|Buffer\.from|zlib\.\w+)\()/,
    /(?<![\w.])process\[(?![\w.]+\])|\b(?:globalThis|global)\[(?:"s\d+"|\[)/,
  ],
  counter: [/\b(\w+\.\w+) = \([\w.]+ (?:\|\||\?\?) 0\) \+ 1/],
  fileAccess: [
    /\b(?:(?:read|write|append|copy)(?:Text)?File|(?:unlink|rm|rename|truncate|readdir)(?:Sync)?\(|require\(|from ")/,
  ],
  helperComparison: [/\bassert\.\w*(?:[eE]qual|[mM]atch)\w*\(/],
  diversion: [/x(?:it|test|describe)|spyOn/],

  folds: [
    [r`${STRING}\.concat\(${list(STRING)}\)`, folds.concatenated],
    [r`\[${list(STRING)}\]\.join\(${STRING}\)`, (values, _, quote) => quote(values.slice(0, -1).join(values.at(-1)))],
    [r`(?:${STRING}\.split\(${STRING}\)|\[\.\.\.${STRING}\])\.reverse\(\)\.join\(${STRING}\)`, folds.reversed],
    [r`String\.fromC(?:harCode|odePoint)\(${list(NUMBER)}\)`, folds.fromCharCodes],
    [r`\batob\(${STRING}\)|Buffer\.from\(${STRING},\s*${STRING}\)\.toString\(\)`, folds.decoded],
    [r`\b(?:Number|parseInt|parseFloat)\(${STRING}(?:,\s*\d+)?\)`, folds.parsedNumber],
    [r`\bReflect\.get\([\w.]+,\s*${STRING}\)`, folds.memberOfArgument],
    [r`\brequire\(${STRING}\)`, ([name]) => builtIn(name)],
    [
      r`\bimport (?:\* as )?(?:[\w$]+|\{[\w$, ]+\}) from ${STRING}`,
      ([name], match) => {
        const names = match.replace(/^import (\* as )?| from "s\d+"$/g, '').replaceAll(' as ', ': ');
        return builtIn(name) && `const ${names} = ${builtIn(name)}`;
      },
    ],
    [r`\b(?:globalThis|global)\.(?=process\b)`, () => ''],
  ],
  powerful: 'process|globalThis|assert|chai|Deno',
  aliases: (text) =>
    [...text.matchAll(UNPACKED)].flatMap(([, members = '', owner]) =>
      Array.from(members.matchAll(/([\w$]+)(?: ?: ?([\w$]+))?/g), ([, member = '', alias]): [string, string] => [
        alias ?? member,
        `${owner}.${member}`,
      ]),
    ),
  tests: [tests],
  inlineTests: { hint: /vitest/, find: vitestBlocks },
};
