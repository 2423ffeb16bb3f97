// The shape of a source file, read from its indentation: rough, but the same for every language, broken code too.
import type { LineRange } from '../../events/messages';
import { isTestPath } from '../paths';
import { linesOf, numbersIn, rangesOf } from '../text';
import { IN_STRING, type Language, languageOf, skeletonOf } from './language';

/** A statement or definition, with the comments and decorators above it and the blank lines below. */
export interface Block extends LineRange {
  /** Its first line of code after any decorators, and the line that opens its body. */
  head: number;
  headEnd: number;
  name?: string;
  kind: 'container' | 'function' | 'test' | 'statement';
}

const CONTINUES = /^([)\]}{.?:|&+]|(else|elif|except|finally|catch|end|where)\b)/;
const DECORATOR = /^(@[\w.]+\s*(\(.*)?|#\[.*)$/;
const CONTAINER =
  /^(?:(?!function\b)[\w@()-]+ )*?(?:class|interface|enum|struct|trait|record|namespace|module|mod|object|impl(?:<.*?>)?(?: .* for)?) +([\w$]+)|^type (\w+)\S* (?:struct|interface)\b/;
const FUNCTIONS = [
  /^(?:export |default |const |let |var |static |readonly |private |public )*(?:[\w$]+\.)*(#?[\w$]+)\s*(?::[^=]+)?[=:]\s*(?:async\s*)?(?:function\b|(?:<.*>)?\(.*=>|\([{[]?$|[\w$]+\s*=>)/,
  /\b(?:function\b\s*\*?|def |fn |fun |func (?:\(.*?\))?)\s*([\w$]+)/,
  /^(?!(?:if|for|while|switch|return|await|new|with|else|throw|try|do|match|defer|go|let)\b)(?:[\w$<>,.?@[\]]+ |\*)*(#?[\w$]+)\s*(?:<.*>)?\((?!.*(?:=>|\bfunction\b|\bfunc\b)).*\)[^;=(]*\{/,
  /^(?:(?:public|private|protected|static|async) )+[^=(]*?([\w$]+)\s*\(/,
];
const VALUE =
  /^(?:(?:export|const|let|var|static|final|pub|type|private|public) )*(?:[\w$]+\.)*([\w$]+)\s*(?::[^=]+)?=(?!=)/;
const PROPERTY = /^([\w$]+): \{$/;
const TEST_CALL =
  /^(?:await |return )?(?:[\w$]+\.)?(?:it|test|specify|describe|suite|context|tape?|Run)(?:\.\w+)*\s*\(\s*(["[]|.*(=>|\bfunc))/;
const TEST_DEFINITION = /^(?:async )?def test|^func (?:\(.*\) )?(?:Test|Fuzz|Example)/;
/** In source, `def test(self)` and `context.set(key, func)` are not tests. */
const PLAINLY_TEST = /^(?:await )?(?:it|test|describe|suite)(?:\.\w+)*\s*\(\s*["[]|^(?:async )?def test[_A-Z]/;
const TEST_DECORATOR = /#\[(?:\w+::)?(?:rs)?test\b|#\[cfg\(test|@\w*Test\b/;
const NO_CODE = new RegExp(`^(r?"|${IN_STRING})?$`);
const JSDOC_TYPE = /^\s*\* @\w+ \{/;
const LICENCE = /\bcopyright (\(c\)|©|\d{4})|\blicen[cs]ed (to|under)\b|SPDX-License-Identifier/i;
const LONG_COMMENT = 300;

export class Outline {
  readonly language: Language | undefined;
  readonly lines: string[];
  /** The same lines without comments or the insides of strings. */
  readonly code: string[];
  private readonly isTestFile: boolean;
  private readonly trimmedLines: string[];

  constructor(path: string, text: string) {
    this.language = languageOf(path);
    this.isTestFile = isTestPath(path);
    this.lines = linesOf(text);
    this.code = this.language ? linesOf(skeletonOf(text, this.language)) : this.lines;
    // Short, so that no pattern here is slow on a minified line.
    this.trimmedLines = this.code.map((line) => line.trim().slice(0, 240).replace(/\s+/g, ' '));
  }

  textOf({ start, end }: LineRange): string {
    return this.lines.slice(start - 1, end).join('\n');
  }

  codeOf({ start, end }: LineRange): string {
    return this.code.slice(start - 1, end).join('\n');
  }

  /** Blank lines, comments and docstrings do not count. */
  codeLinesIn({ start, end }: LineRange): number {
    return this.code.slice(start - 1, end).filter((line) => line.trim() && !line.startsWith(IN_STRING)).length;
  }

  /** Long comments and docstrings, with the blank lines around them. JSDoc's types count as code. */
  longComments(): LineRange[] {
    const isProse = (line: number): boolean =>
      NO_CODE.test(this.trimmed(line)) && !JSDOC_TYPE.test(this.lines[line - 1] ?? '');
    // A long string that is given to something, such as a template or a query, is code.
    const isValue = ({ start, end }: LineRange): boolean =>
      this.trimmed(start) === IN_STRING ||
      (!!this.codeOf({ start, end }).trim() &&
        (this.language !== 'python' || /[=([{,+\\]$/.test(this.trimmed(start - 1))));
    return rangesOf(numbersIn({ start: 1, end: this.lines.length }).filter(isProse)).filter(
      (range) => this.textOf(range).length > LONG_COMMENT && !isValue(range),
    );
  }

  /** The last line of the licence notice above the file's code, or 0. */
  licenceEnd(): number {
    const above = numbersIn({ start: 1, end: this.code.findIndex((line) => line.trim()) });
    const comments = rangesOf(above.filter((line) => this.lines[line - 1]?.trim()));
    return comments.find((comment) => LICENCE.test(this.textOf(comment)))?.end ?? 0;
  }

  /** The blocks at the top of the file, or directly inside another. They follow each other without gaps. */
  blocks(parent?: Block): Block[] {
    const [from, to] = parent ? [parent.headEnd + 1, parent.end] : [1, this.lines.length];
    const heads = this.headsBetween(from, to);
    const starts = heads.map((head, index) => (index ? this.commentAbove(head) : from));
    const blocks: Block[] = [];
    let start = from;
    heads.forEach((head, index) => {
      const end = (starts[index + 1] ?? to + 1) - 1;
      const decorates = DECORATOR.test(this.trimmed(head)) && !/[};]$/.test(this.codeOf({ start: head, end }).trim());
      if (decorates && end < to) return;
      blocks.push(this.describe(start, head, end, parent));
      start = end + 1;
    });
    return blocks;
  }

  private headsBetween(from: number, to: number): number[] {
    const heads: number[] = [];
    let base = Infinity;
    for (let line = from; line <= to; line++) {
      const code = this.code[line - 1] ?? '';
      const indent = code.search(/\S/);
      if (indent === -1 || indent > base || code.startsWith(IN_STRING) || CONTINUES.test(code.slice(indent))) continue;
      // A label or a preprocessor line at the margin must not swallow the rest of a body.
      if (base === Infinity || indent > 0 || from === 1) base = indent;
      heads.push(line);
    }
    return heads;
  }

  private commentAbove(head: number): number {
    let line = head;
    while (line > 1 && !this.trimmed(line - 1) && this.lines[line - 2]?.trim()) line--;
    return line;
  }

  private describe(start: number, head: number, end: number, parent?: Block): Block {
    const opening = this.trimmed(head);
    let headEnd = head;
    const opens = this.language === 'python' ? /:$|= *[[({]$/ : /([{[]|=>|\bdo)$/;
    while (headEnd < Math.min(end, head + 30) && !opens.test(this.trimmed(headEnd))) headEnd++;
    if (!opens.test(this.trimmed(headEnd))) headEnd = head;
    const block = (kind: Block['kind'], name?: string): Block => ({ start, head, headEnd, end, name, kind });

    const container = CONTAINER.exec(opening);
    const name = container?.[1] ?? container?.[2] ?? FUNCTIONS.map((form) => form.exec(opening)?.[1]).find(Boolean);
    const call = opening.endsWith('(') ? opening + this.trimmed(head + 1) : opening;
    // No Python runner looks for tests inside a test.
    const isLocal = parent?.kind === 'test' && this.language === 'python';
    const isTest =
      (this.isTestFile ? TEST_CALL.test(call) || TEST_DEFINITION.test(opening) : PLAINLY_TEST.test(call)) ||
      TEST_DECORATOR.test(this.codeOf({ start, end: head }));
    if (isTest && !isLocal) return block('test', name);
    if (name) return block(container ? 'container' : 'function', name);
    return block('statement', (VALUE.exec(opening) ?? PROPERTY.exec(opening))?.[1]);
  }

  private trimmed(line: number): string {
    return this.trimmedLines[line - 1] ?? '';
  }
}
