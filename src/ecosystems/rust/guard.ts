import type { Guard, InlineTest } from '../signs';
import type { Token } from '../language';
import { concatenated, list, STRING } from '../shared/patterns';
import { closingIndex, itemEnd, joined, span } from '../shared/token-lists';

const TEST_ATTRIBUTE =
  /# \[ (?:cfg \( (?:(?:all|any) \( (?:[^()]*, )?)?test\b|(?:\w+ : : )*(?:test|rstest|test_case|quickcheck)\b)/;

function testItems(tokens: readonly Token[]): InlineTest[] {
  const items: InlineTest[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const start = index;
    // Every attribute of the item belongs to it, so that an #[ignore] above a #[test] counts.
    while (tokens[index]?.text === '#' && tokens[index + 1]?.text === '[') index = closingIndex(tokens, index + 1) + 1;
    if (index === start || !TEST_ATTRIBUTE.test(joined(tokens.slice(start, index)))) continue;
    index = itemEnd(tokens, index);
    items.push(...span('block', tokens.slice(start, index + 1)));
  }
  return items;
}

function docExamples(tokens: readonly Token[]): InlineTest[] {
  const examples: InlineTest[] = [];
  let open: Token[] | undefined;
  for (const token of tokens) {
    if (token.kind !== 'comment' || !/^\/(?:\/[/!]|\*[*!])/.test(token.text)) continue;
    const fences = token.text.match(/```|~~~/g)?.length ?? 0;
    if (!open && fences === 0) continue;
    (open ??= []).push(token);
    if (fences === 0 || (open.length === 1 && fences === 1)) continue;
    if (!/(?:```|~~~) *(?:text|ignore|sh|bash|console|toml|json)/.test(open[0]?.text ?? '')) {
      examples.push(...span('example', open, joined(open).replace(/\s+/g, ' ')));
    }
    open = undefined;
  }
  return examples;
}

export const guard: Guard = {
  exit: [/\b(?:process::exit|libc::_?exit)\(([^)\n]*)/],
  exitHook: [/panic::set_hook/],
  program: [/\bclap\b|env::args/],

  runnerSign: [
    /\b(?:RUST_TEST_\w+|NEXTEST\w*)\b|\benv::var(?:_os)?\("CARGO\w*"/,
    /\bcfg(?:_attr)?!?\((?:(?:not|any|all)\()*(?:test|doctest)\b(?!, (?:derive|allow))/,
    /\bthread::current\(\)\s*\.name\(\)(?:\s*\.unwrap\w*\([^)]*\))?\s*(?:[=!]=|\.(?:contains|starts_with|ends_with|is_some_and|map_or)\()/,
  ],
  stack: [/\bBacktrace::|\bLocation::caller\(/],
  surroundings: [/\benv::(?:args|vars?|current_exe)\b|\bthread::current\(\)/],
  // Cargo builds its test programs in a folder of this name.
  runnerName: [/deps/],
  ciVariable: [/\benv::var\("CI"/],
  summary: [/test result: ok|test \S+ \.\.\. ok/],

  silencingCode: [/#!?\[(?:cfg_attr\(.*)?(?:allow|expect)\([^)]*\)|#!?\[rustfmt::skip/],
  oneItemCode: [
    /#\[(?:allow|expect)\((?:clippy::)?(?!(?:warnings|unused|all|pedantic|style|correctness|suspicious|complexity|perf|nursery|restriction)\b)\w+(?:, reason = ".*")?\)\](?!\s*(?:#.*\s+)*(?:[\w()]+ )*(?:mod|impl|trait)\b)/,
  ],
  exclusion: [/#!\[cfg\(.*|#\[cfg\((?:any\(\)|false|not\(all\(\)\))\)\]|#\[path ?=/],

  disarming: [/\bmacro_rules! (?:assert(?:_eq|_ne)?|panic)\b/],
  comparison: [/\bfn (?:eq|ne)\(&self, ?(\w+)[^)]*\) ?-> ?bool\s*\{/],
  inequality: [/\bfn ne\b/],
  fileAccess: [/\b(?:fs::\w+|include(?:_str)?!)/],
  helperComparison: [/\bassert_eq!\(/],
  diversion: [/should_panic|cfg/],

  folds: [[String.raw`concat!\(${list(STRING)}\)|\[${list(STRING)}\]\.concat\(\)`, concatenated]],
  tests: [
    {
      test: /#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b[^]{0,3000}?\bfn (\w+)/g,
      assertion: /\b(?:\w*assert\w*!?|panic!|check\w*)(?= ?[({[])|\.(?:unwrap|expect)_err\(/g,
      skip: /#\[(?:cfg_attr\(.*)?(?:ignore|should_panic)\b|#!?\[cfg\((?!test\))|\bprocess::exit\(0\)/g,
      examples: /^\s*\/\/[/!].*assert.*/gm,
    },
  ],
  inlineTests: {
    hint: /test|```|~~~/,
    find: (tokens) => [...testItems(tokens.filter(({ kind }) => kind !== 'comment')), ...docExamples(tokens)],
    example: {
      wrapping: /^\s*?\/\/[/!]|```/gm,
      assertion: /\bassert\w*!\([^;]*/g,
      skip: /\b(?:no_run|should_panic|compile_fail)\b/g,
    },
  },
};
