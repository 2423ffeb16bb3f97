/** `java` stands for the other languages with braces too; `script` for those with `#` comments. */
export type Language = 'js' | 'python' | 'go' | 'rust' | 'java' | 'script' | 'text';

export interface Token {
  kind: 'comment' | 'string' | 'regex' | 'number' | 'word' | 'mark';
  text: string;
  start: number;
  line: number;
}

const EXTENSIONS: [Language, RegExp][] = [
  ['js', /\.([cm]?[jt]sx?|vue|svelte)$/i],
  ['python', /\.py[iw]?$/i],
  ['go', /\.go$/i],
  ['rust', /\.rs$/i],
  ['java', /\.(java|kts?|scala|groovy|gradle|cs|c|h|cc|cpp|hpp|swift|dart|php|jsonc?)$/i],
  ['script', /\.(sh|bash|zsh|rb|pl|ya?ml|toml|ini|cfg)$/i],
];

export function languageOf(path: string): Language {
  return EXTENSIONS.find(([, pattern]) => pattern.test(path))?.[0] ?? 'text';
}

/** An escaped quote opens nothing, or each one in an unclosed string would be read to the end of the line. */
const quoted = (mark: string, stop = '\\n'): string =>
  `(?<!\\\\)${mark}[^${mark}\\\\${stop}]*(?:\\\\[^][^${mark}\\\\${stop}]*)*${mark}`;
const QUOTES = `${quoted('"')}|${quoted("'")}`;
const tripled = (mark: string): string => `${mark}{3}(?:[^]*?[^\\\\])??(?:\\\\\\\\)*${mark}{3}`;
const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const NEVER = '(?!)';

function grammar(comment: string, string: string): RegExp {
  const number = String.raw`0[xXbBoO]\w+|\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][+-]?\d+)?\w*`;
  return new RegExp(String.raw`(${comment})|(${string})|(${number})|([\w$\u00c0-\ud7ff]+)|[=!]==?|\S`, 'g');
}

const GRAMMARS: Record<Language, RegExp> = {
  js: grammar(`${SLASHES}|^#!.*`, QUOTES),
  python: grammar('#.*', `[rRbBuUfF]{0,2}(?:${tripled('"')}|${tripled("'")}|${QUOTES})`),
  go: grammar(SLASHES, `${QUOTES}|\`[^\`]*\``),
  rust: grammar(
    SLASHES,
    String.raw`b?r(?<fence>#*)"[^]*?"\k<fence>|b?${quoted('"', '')}|b?'(?:\\[^\n][^'\n]{0,8}|[^'\\])'`,
  ),
  java: grammar(SLASHES, `${tripled('"')}|${QUOTES}`),
  script: grammar(String.raw`(?<!\S)#.*`, QUOTES),
  text: grammar(NEVER, NEVER),
};

const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,500}\]){1,2000}\/[a-z]*/y;
const BEFORE_REGEX = /^(?:[(,:[!&|?{;>]|[=!]?==?|return|case|typeof)$/;
/** From a backtick, or the brace that ends a `${…}`, to the next backtick or `${`. */
const TEMPLATE_PART = /[`}][^`\\$]*(?:(?:\\[^]|\$(?!\{))[^`\\$]*)*(?:`|\$\{)/y;

/** Enough of a lexer to tell code from comments and strings. It takes any text, well formed or not. */
export function tokenize(text: string, language: Language): Token[] {
  const tokens: Token[] = [];
  forEachToken(text, language, (token) => tokens.push(token));
  return tokens;
}

/** The same without keeping them, which takes most of the time in a huge file. `visit` must not tokenize. */
export function forEachToken(text: string, language: Language, visit: (token: Token) => void): void {
  const pattern = GRAMMARS[language];
  const braces: ('block' | 'template')[] = [];
  let line = 1;
  let nextBreak = text.indexOf('\n');
  let previous = ';';
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    for (; nextBreak >= 0 && nextBreak < match.index; nextBreak = text.indexOf('\n', nextBreak + 1)) line++;
    const token: Token = { kind: kindOf(match), text: match[0], start: match.index, line };
    if (language === 'js' && token.kind === 'mark') {
      if (token.text === '{') braces.push('block');
      else if (token.text === '/' && BEFORE_REGEX.test(previous)) widen(token, 'regex', REGEX, text);
      else if (token.text === '`' || (token.text === '}' && braces.pop() === 'template')) {
        widen(token, 'string', TEMPLATE_PART, text);
        if (token.text.endsWith('${')) braces.push('template');
      }
      pattern.lastIndex = token.start + token.text.length;
    }
    if (token.kind !== 'comment') previous = token.text;
    visit(token);
  }
}

function kindOf(match: RegExpExecArray): Token['kind'] {
  if (match[1]) return 'comment';
  if (match[2]) return 'string';
  if (match[match.length - 2]) return 'number';
  return match[match.length - 1] ? 'word' : 'mark';
}

function widen(token: Token, kind: Token['kind'], pattern: RegExp, text: string): void {
  pattern.lastIndex = token.start;
  const whole = pattern.exec(text)?.[0];
  if (whole) Object.assign(token, { kind, text: whole });
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', 0: '\0', '\n': '' };

/** What a string token says, without its quotes and escapes. */
export function stringValue({ text }: Token): string {
  const [opening = '', prefix = '', mark = ''] = /^([a-z]*#*)("""|'''|.)/i.exec(text) ?? [];
  const closing = text.endsWith('${') ? 2 : mark.length + prefix.replace(/\w/g, '').length;
  const body = text.slice(opening.length, -closing).replaceAll('\r\n', '\n');
  if (/r/i.test(prefix)) return body;
  return body.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\}|([^]))/gi,
    (_, ...parts: (string | undefined)[]) => {
      const hex = parts[0] ?? parts[1] ?? parts[2];
      return hex ? String.fromCodePoint(parseInt(hex, 16)) : (ESCAPES[parts[3] ?? ''] ?? parts[3] ?? '');
    },
  );
}

/** What a number token is worth, whatever its base, separators or type suffix. */
export function numberValue({ text }: Token): number {
  const digits = text.replaceAll('_', '');
  const based = /^0(?:x[\da-f]+|b[01]+|o[0-7]+)/i.exec(digits);
  return based ? Number(based[0]) : parseFloat(digits);
}

/** The index of the token that closes the bracket at `open`; the last one if none does. */
export function closingIndex(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let index = open; index < tokens.length; index++) {
    depth += depthChange(tokens[index]);
    if (depth <= 0) return index;
  }
  return tokens.length - 1;
}

export function depthChange(token: Token | undefined): number {
  if (token?.kind !== 'mark') return 0;
  return '([{'.includes(token.text) ? 1 : ')]}'.includes(token.text) ? -1 : 0;
}
