// Tests that live inside source files: Rust's test modules and doc tests, Python's doctests, Vitest's in-source blocks.
import { matchesIn } from './code';
import { closingIndex, depthChange, languageOf, tokenize, type Language, type Token } from '../syntax/tokens';

export interface InlineTest {
  /** An example stands alone, so a new one cannot weaken another. */
  kind: 'block' | 'example';
  start: number;
  end: number;
  line: number;
  /** Its content, without what a formatter would change. */
  key: string;
}

const MAY_HOLD_TESTS: Partial<Record<Language, RegExp>> = {
  rust: /test|```|~~~/,
  python: /def test_|TestCase|>>>/,
  js: /vitest/,
};

export function inlineTests(path: string, text: string): InlineTest[] {
  const language = languageOf(path);
  if (!MAY_HOLD_TESTS[language]?.test(text)) return [];
  const tokens = tokenize(text, language);
  const code = tokens.filter((token) => token.kind !== 'comment');
  if (language === 'rust') return [...rustItems(code), ...rustExamples(tokens)];
  if (language === 'python') return [...doctests(code), ...pythonTests(text)];
  return vitestBlocks(code);
}

/** The text with the tests blanked out, or with all but the tests, so that lines keep their numbers. */
export function splitTests(text: string, tests: readonly InlineTest[]): { source: string; tests: string } {
  const blank = (piece: string): string => piece.replace(/[^\n]+/g, '');
  const parts = { source: '', tests: '' };
  let position = 0;
  for (const { start, end } of tests.toSorted((a, b) => a.start - b.start)) {
    if (start < position) continue;
    parts.source += text.slice(position, start) + blank(text.slice(start, end));
    parts.tests += blank(text.slice(position, start)) + text.slice(start, end);
    position = end;
  }
  return { source: parts.source + text.slice(position), tests: parts.tests };
}

const joined = (tokens: readonly Token[]): string => tokens.map((token) => token.text).join(' ');

function span(kind: InlineTest['kind'], tokens: readonly Token[], key = joined(tokens)): InlineTest[] {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last ? [{ kind, start: first.start, end: last.start + last.text.length, line: first.line, key }] : [];
}

/** The index of the brace or semicolon that ends the item or statement. */
function itemEnd(tokens: readonly Token[], from: number): number {
  for (let index = from; index < tokens.length; index++) {
    const text = tokens[index]?.text;
    if (depthChange(tokens[index]) < 0) return index - 1;
    if (depthChange(tokens[index]) > 0) index = closingIndex(tokens, index);
    if (text === ';' || text === '{') return index;
  }
  return tokens.length - 1;
}

const TEST_ATTRIBUTE =
  /# \[ (?:cfg \( (?:(?:all|any) \( (?:[^()]*, )?)?test\b|(?:\w+ : : )*(?:test|rstest|test_case|quickcheck)\b)/;

function rustItems(tokens: readonly Token[]): InlineTest[] {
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

function rustExamples(tokens: readonly Token[]): InlineTest[] {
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

/** One for each docstring, since its examples share their variables. The prose between them is free to change. */
function doctests(tokens: readonly Token[]): InlineTest[] {
  return tokens.flatMap((token) => {
    if (token.kind !== 'string' || !token.text.includes('>>> ')) return [];
    const examples = token.text.slice(0, -3).match(/>>> .*(?:\r?\n[ \t]*\S.*)*/g) ?? [];
    return span('example', [token], examples.join(' ').replace(/\s+/g, ' ').trim());
  });
}

/** Test functions without parameters, and test cases, at the top level of a module. */
function pythonTests(text: string): InlineTest[] {
  const definitions = /^(?:@.*\r?\n)*(?:def test_\w*\(\)|class \w+\([\w.]*TestCase\)).*(?:[\r\n]+[ \t].*)*/gm;
  return matchesIn(text, definitions).map(({ text: body, index, line }) => ({
    kind: 'block',
    start: index,
    end: index + body.length,
    line,
    key: joined(tokenize(body, 'python').filter((token) => token.kind !== 'comment')),
  }));
}

function vitestBlocks(tokens: readonly Token[]): InlineTest[] {
  return tokens.flatMap((token, index) => {
    if (token.text !== 'if' || !joined(tokens.slice(index, index + 8)).includes('( import . meta . vitest')) return [];
    const block = tokens.slice(index, itemEnd(tokens, index) + 1);
    // Without a test in it, such a block is a way to detect the runner.
    return block.some(({ text }) => /^(?:it|test|describe)$/.test(text)) ? span('block', block) : [];
  });
}
