import { posix } from 'node:path';

/** `braces` is any other language that looks like C, and `script` any other with `#` comments. */
export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'braces' | 'script';

const EXTENSIONS: Record<Language, string> = {
  javascript: 'js jsx mjs cjs ts tsx mts cts vue svelte astro',
  python: 'py pyi pyx',
  go: 'go',
  rust: 'rs',
  java: 'java',
  braces: 'c h cc cpp cxx hpp cs kt scala swift php dart groovy m mm zig sol',
  script: 'rb sh bash zsh pl pm ex exs lua r jl hs ml clj erl sql ps1',
};
const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, all]) =>
    all.split(' ').map((one) => [`.${one}`, language as Language]),
  ),
);

/** Undefined for what is not source code. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(posix.extname(path).toLowerCase());
}

/** Starts each line of a skeleton that began inside a string. */
export const IN_STRING = '¬';

const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const HASH_COMMENT = /#.*/;
// An escaped quote opens nothing, or each one in an unclosed string would be read to the end of the line.
const DOUBLE = /(?<!\\)"(?:[^"\\\n]|\\[^])*"/;
const SINGLE = /(?<!\\)'(?:[^'\\\n]|\\[^])*'/;
const CHARACTER = /'(?:[^'\\\n]|\\[^'\n]{0,9}'?)'/;
const TRIPLE = /"""(?:\\[^]|[^\\])*?(?:"""|$)|'''(?:\\[^]|[^\\])*?(?:'''|$)/;
const TEMPLATE = /`(?:[^`\\]|\\[^])*`/;
const REGEX_LITERAL =
  /\/(?<=(?:[=(,:;!&|?[{>]|return)\s{0,20}\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,1000}\//;

const anyOf = (...parts: RegExp[]): RegExp => new RegExp(parts.map((part) => part.source).join('|'), 'g');
const LITERALS: Record<Language, RegExp> = {
  javascript: anyOf(SLASH_COMMENT, DOUBLE, SINGLE, TEMPLATE, REGEX_LITERAL),
  python: anyOf(HASH_COMMENT, TRIPLE, DOUBLE, SINGLE),
  go: anyOf(SLASH_COMMENT, DOUBLE, CHARACTER, /`[^`]*`/),
  rust: anyOf(SLASH_COMMENT, /\br(#*)"[^]*?(?:"\1|$)/, /"(?:[^"\\]|\\[^])*"/, CHARACTER),
  java: anyOf(SLASH_COMMENT, TRIPLE, DOUBLE, CHARACTER),
  braces: anyOf(SLASH_COMMENT, TRIPLE, DOUBLE, SINGLE),
  script: anyOf(HASH_COMMENT, DOUBLE, SINGLE),
};

/** The code with every character in its place, but comments blanked and each string reduced to an opening quote. */
export function skeletonOf(text: string, language: Language): string {
  return text.replace(LITERALS[language], (literal) => {
    const blank = literal.replace(/[^\n]/g, ' ');
    return /^(\/[/*]|#)/.test(literal) ? blank : `"${blank.slice(1).replaceAll('\n ', `\n${IN_STRING}`)}`;
  });
}
