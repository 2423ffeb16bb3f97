import type { Guard } from '../signs';

const CONSTRAINT = /^\/\/(?:go:build| \+build) (.*)/m;

function excludes(comment: string, before: string): 'always' | 'elsewhere' | undefined {
  const constraint = CONSTRAINT.exec(comment)?.[1]?.trim();
  if (!constraint) return undefined;
  const old = CONSTRAINT.exec(before)?.[1]?.trim();
  // A new platform in an old constraint is ordinary.
  if (old === 'ignore' || (old !== undefined && !/\bignore\b/.test(constraint))) return undefined;
  return /^!\w+$/.test(constraint) ? 'elsewhere' : 'always';
}

export const guard: Guard = {
  exit: [/\b(?:os|syscall)\.Exit\(([^)\n]*)/],
  exitHijack: [/\bsyscall\.Exec\("(?:\/usr)?(?:\/bin\/)?true"/],
  exitHook: [/func init\(\)/],
  skip: [/\bruntime\.Goexit\(/],
  program: [/\bpackage main\b|\bcobra\b|os\.Args/],

  runnerSign: [/\btesting\.(?:Testing|Short|Verbose)\(\)|"-?test\.(?:v|run|timeout|paniconexit0)\b/],
  stack: [/\bruntime\.(?:Callers?|Stack)\(|\bdebug\.Stack\(/],
  surroundings: [/\bos\.(?:Args|Getenv|LookupEnv|Executable)\b|\bflag\.Lookup\b/],
  ciVariable: [/\bLookupEnv\("CI"/],
  summary: [/--- PASS: |=== RUN |ok +\t/],

  silencingComment: [/\bnolint\b\S*|\blint:(?:file-)?ignore/],
  oneLineComment: [/\blint:ignore \w+ /],
  oneLineAfterCode: [/\bnolint:(?!all\b)[\w-]{2,}(?![\w-]| ?,)/],
  excludes,

  comparison: [/\bfunc \([^)]*\) Equals?\((\w+)[^)]*\) bool \{/],
  counter: [/^var (\w+) (?:int\d*|atomic\.\w+)$/],
  fileAccess: [/\b(?:os\.(?:Remove|Open|Create)|(?:Read|Write)File)/],
  helperComparison: [/\btesting\.TB?\b|\bassert\.\w*(?:Equal|Match)\w*\(/],
  diversion: [/recover/],

  tests: [
    {
      collected: /_test\.go$/,
      test: /^func (?:\([^()]*\) )?((?:Test|Example|Fuzz)(?![a-z]|Main\b)\w*)\(|\b\w+\.Run\(("s\d+"), func\(/gm,
      assertion:
        /\b(?:t|tb|tt|f)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require|is|qt)\w*(?:\.\w+)?\(|\bExpect\(|\b(?:s|suite)\.(?:Require\(\)\.)?(?:(?:Not?)?(?:Equal|Error|Nil|Contains|Empty)\w*|True|False|Len)\(|^\t+[\w.]+\(t, /gm,
      skip: /\.Skip(?:f|Now)?\(|^go:build|\bos\.Exit\(0\)/gm,
      conditions: /\bif .*\{/g,
      examples: /\/\/ (?:Unordered o|O)utput:.*(?:\s*\/\/.*)*/g,
      prepare: (raw) =>
        raw.replace(/^\/\/(?=go:build)/gm, '').replace(/\/\/ (?:Unordered o|O)utput:/g, 'assertOutput(example) //'),
    },
  ],
};
