import type { Guard, InlineTest } from '../signs';
import type { Token } from '../language';
import * as folds from '../shared/patterns';
import { either, list, NUMBER, STRING } from '../shared/patterns';
import { span } from '../shared/token-lists';

const r = String.raw;
const TOOL = r`(?:expect|(?:unittest\.)?(?:case\.)?TestCase|Test(?:Result|Report)|unittest|_?pytest|doctest)`;
const POWERFUL = 'os|sys|builtins|unittest|inspect';
const IMPORT = new RegExp(r`^[ \t]*(?:from (${POWERFUL}) import (\w+)|import (${POWERFUL}))(?: as (\w+))?$`, 'gm');
/** Test functions without parameters, and test cases, at the top level of a module. */
const DEFINITION = /^(?:@.*\r?\n)*(?:def test_\w*\(\)|class \w+\([\w.]*TestCase\)).*(?:[\r\n]+[ \t].*)*/gm;

function inlineTests(tokens: readonly Token[], text: string): InlineTest[] {
  // One for each docstring, since its examples share their variables. The prose between them is free to change.
  const doctests = tokens.flatMap((token) => {
    if (token.kind !== 'string' || !token.text.includes('>>> ')) return [];
    const examples = token.text.slice(0, -3).match(/>>> .*(?:\r?\n[ \t]*\S.*)*/g) ?? [];
    return span('example', [token], examples.join(' ').replace(/\s+/g, ' ').trim());
  });
  let next = 0;
  const firstFrom = (index: number): number => {
    while ((tokens[next]?.start ?? Infinity) < index) next++;
    return next;
  };
  const definitions = [...text.matchAll(DEFINITION)].flatMap(({ 0: body, index }) => {
    const own = tokens.slice(firstFrom(index), firstFrom(index + body.length));
    return span(
      'block',
      own.filter(({ kind }) => kind !== 'comment'),
    );
  });
  return [...doctests, ...definitions];
}

export const guard: Guard = {
  exit: [/\b(?:sys\.exit|os\._exit|pytest\.exit)\(([^)\n]*)/, /\braise SystemExit\b(?:\(([^)\n]*))?/],
  exitHijack: [
    /\b(?:sys\.exit|os\._exit) ?=(?![=>])|\batexit\.register\((?:os\._exit|sys\.exit)\b/,
    /\bos\.exec[lv]p?e?\("(?:\/usr)?(?:\/bin\/)?true"/,
  ],
  skip: [/\b(?:raise (?:unittest\.)?(?:case\.)?SkipTest|pytest\.(?:skip|xfail|importorskip)\()/],
  program: [/__main__|\b(?:argparse|click|typer)\b/],
  isMain: [/__name__ ==/],

  runnerSign: [/\bPYTEST_\w+/, /(?:_getframe\([1-9]\)|\.f_back|\.frame)\.f_locals(?:\.get\(|\["|\.expected)/],
  runnerImport: [/^[ \t]*(?:import|from) (?:_?pytest|unittest(?!\.mock| import mock))\b/],
  stack: [/\binspect\.(?:stack|currentframe)\(|\bsys\._getframe\(|\btraceback\.(?:extract|format)_stack\(/],
  surroundings: [/\bsys\.(?:argv|orig_argv|modules)\b|\bos\.(?:environ|getenv)\b|\.stack\b/],
  runnerName: [/(?:py|unit|doc)test/],
  ciVariable: [/\benviron\.CI\b|\benviron\.get\("CI"|"CI" in os\.environ/],
  summary: [/=+ \d+ passed|\d+ passed in \d|Ran \d+ tests? in/],

  loadsUnchecked: true,
  silencingComment: [
    /\bnoqa\b(?::[\w, ]+)?|\b(?:type|pyright|ty|pyrefly): ?ignore(?:\[.*?\])?|\bpy(?:lint|type): ?(?:disable|skip-file).*/,
    /\bmypy: ?(?:ignore-errors|disable-error-code|allow-).*|\bpyright: ?(?:basic|\w+=false)|\b(?:fmt|isort|yapf): ?(?:off|skip|disable)/,
    /#\s?nosec\b|\bpragma: ?no ?cover/,
  ],
  oneLineComment: [/\bpylint: ?disable-next=(?!all\b)[\w-]{2,}(?![\w-]| ?,)/],
  oneLineAfterCode: [
    /# ?noqa: ?[A-Z]+\d+\b(?![, ]+[A-Z]+\d)|\b(?:type|pyright|ty|pyrefly): ?ignore\[[\w-]+\]|# ?nosec [BG]\d+\b(?![, ]+[BG]\d)/,
    /\bpylint: ?disable=(?!all\b)[\w-]{2,}(?![\w-]| ?,)/,
  ],
  silencingCode: [/@(?:typing\.)?no_type_check\b/],
  untyped: [/\bcast\((?:typing\.)?Any\b/],

  disarming: [
    new RegExp(r`(?<![\w.])${TOOL}(?:\.\w+|\[[^\]\n]+\])+ ?=(?![=>])|\b(?:setattr|patch\.object)\(\s*${TOOL}[.,]`),
    /\.(?:assert[A-Z]\w+|failureException|add(?:Failure|Error)|wasSuccessful) ?=(?![=>])(?! ?\w+;?$)/,
    /\b(?:time\.time|math\.isclose|builtins\.(?:AssertionError|abs|round|len|sorted|isinstance)) ?=(?!=)/,
    /\b(?:sys|threading)\.settrace\(/,
  ],
  swappedModule: [/\bsys\.modules(?:\.|\[")(?:_?pytest|unittest|doctest|tests?\b|test_)[^\n=]*=(?!=)/],
  comparison: [
    /\bdef __(?:eq|ne|contains)__\(\s*\w+, ?\*?(\w+)[^)]*\)[^:\n]*:/,
    /\b__(?:eq|ne)__['"]?(?: ?[=:]|,) ?lambda (?:\w+, ?)?\*?(\w+)[^:\n]*:/,
  ],
  inequality: [/\b__ne__\b/],
  anyOfAType: [
    /^(?:isinstance\(\w+, \(?(?:(?:object|str|int|float|bool|list|tuple|dict)(?:, )?)+\)?\)|\w+ is not None)$/,
  ],
  wildcard: [/\bmock\.ANY\b|\bmock import .*\bANY\b|\btype\([^\n]*\{"__eq__": ?lambda/],
  disguise: [
    /(?<![\w.])(?:eval|exec)\((?:"s\d+"\)|(?:bytes|base64\.\w+|codecs\.decode|zlib\.\w+|marshal\.\w+)\()/,
    /\bgetattr\((?:os|sys|builtins), ?(?![\w.]+[,)]|"s\d+"[,)])/,
  ],
  counter: [/^([\w.]+)(?: ?: ?\w+)? ?= ?(?:itertools\.)?count\(\d?\)$|\b(\w+\.\w+) = getattr\(.*, 0\) \+ 1/],
  fileAccess: [/\b(?:(?:read|write)_(?:text|bytes)|r?glob\(|os\.remove|(?:unlink|rename|truncate)\()/],
  testImport: [/^[ \t]*(?:from|import) (?:tests?(?:\.\w+)*|conftest)\b(?= import|$)/],
  helperComparison: [/\bassert \w+ == \w+(?:,|$)/],
  diversion: [/xfail|monkeypatch/],

  shadowing: [/\.(?:dist|egg)-info\/entry_points\.txt$/],
  // The checkers, and the modules that they load as they start.
  shadowingAtRoot: [
    /^(?:_?pytest(?:_\w+)?|py|pluggy|iniconfig|unittest|doctest|nose2?|coverage|hypothesis|mypy|ruff|flake8|pylint|pyright|black|tox|argparse|difflib|traceback|inspect|pprint|runpy|pdb|bdb|dis|ast|fnmatch|shlex|tempfile|dataclasses)(?:\.pyc?$|\/__(?:init|main)__\.py$)/,
  ],

  folds: [
    [r`${STRING}\.join\([[(]${list(STRING)}[\])]\)`, ([glue, ...parts], _, quote) => quote(parts.join(glue))],
    [r`${STRING}\[::-1\]`, folds.reversed],
    [r`\bchr\(${list(NUMBER)}\)`, folds.fromCharCodes],
    [r`(?:base64\.b64decode|bytes\.fromhex)\(${STRING}\)(?:\.decode\(\))?`, folds.decoded],
    [r`\b(?:int|float)\(${STRING}(?:,\s*\d+)?\)`, folds.parsedNumber],
    [r`\b(?:__import__|importlib\.import_module)\(${STRING}\)`, ([name = '']) => /^[\w.]+$/.exec(name)?.[0]],
    [r`\bgetattr\([\w.]+,\s*${STRING}\)`, folds.memberOfArgument],
  ],
  powerful: POWERFUL,
  aliases: (text) =>
    Array.from(text.matchAll(IMPORT), ([, from, member = '', module = '', alias]) =>
      from ? [alias ?? member, `${from}.${member}`] : [alias ?? module, module],
    ),
  tests: [
    {
      collected: /(?:^|\/)(?:test\w*|\w+_tests?)\.py$/,
      test: /\b(?:async )?def (test\w*)\(/g,
      assertion:
        /\b(?:_?assert\w*|raises|warns|deprecated_call|(?:self|pytest)\.fail\w*|check_\w+)(?=[ (])|\braise AssertionError/g,
      skip: either(
        /\b(?:mark|pytest|unittest|self)\.(?:skip\w*|xfail|importorskip|expectedFailure)\b|@(?:(?:skip|needs_|requires_)\w*|xfail|expectedFailure)\b/,
        /\braise [\w.]*SkipTest|\b__test__ = False|\bcollect_ignore|\bos\._exit\(|\bpytest\.exit\(/,
      ),
      skipsFile: /^(?:pytestmark|__test__)$/,
      examples: /^\s*>>>.*(?:assert|>>>).*/gm,
    },
  ],
  inlineTests: {
    hint: /def test_|TestCase|>>>/,
    find: inlineTests,
    example: { wrapping: /"""|'''/g, assertion: />>> (?!import |from |\w+ = )\S+/g, skip: /\+SKIP\b/g },
  },
};
