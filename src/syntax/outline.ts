// The shape of a source file: from its syntax tree, or from its indentation where there is no sound tree.
import type { Entry, Language, Mention } from '../ecosystems/language';
import { linesOf, numbersIn, rangesOf } from '../events/line-ranges';
import type { LineRange } from '../events/messages';
import type { Head } from './heads';
import { indentedHeads } from './indented-heads';
import { syntaxOf } from './languages';
import { IN_STRING, literalsOfTree, scanLiterals, skeletonOf } from './literals';
import { parsedHeads } from './parsed-heads';
import { withTree } from './parser';

/** A statement or definition, with the comments and decorators above it and the blank lines below. */
export interface Block extends LineRange, Omit<Head, 'kind'> {
  kind: Entry['kind'];
}

const NO_CODE = new RegExp(`^("|${IN_STRING})?$`);
const DOCUMENTED_TYPE = /^\s*\* @\w+ \{/;
const LICENCE = /\bcopyright (\(c\)|©|\d{4})|\blicen[cs]ed (to|under)\b|SPDX-License-Identifier/i;
const LONG_COMMENT = 300;

export class Outline {
  readonly language: Language;
  readonly lines: string[];
  /** The text without comments or the insides of strings, and its lines. */
  readonly skeleton: string;
  readonly code: string[];
  readonly mentions: readonly Mention[];
  private readonly heads?: Head[];
  private readonly trimmedLines: string[];
  private readonly known = new Map<Block | undefined, Block[]>();

  constructor(
    path: string,
    readonly text: string,
    private readonly isTestFile = false,
  ) {
    const language = (this.language = syntaxOf(path));
    const parsed = withTree(text, language, (root, grammar) => {
      const skeleton = skeletonOf(text, literalsOfTree(text, language, root, grammar));
      return { skeleton, heads: parsedHeads(root, grammar, skeleton), mentions: grammar.mentions?.(root, text) };
    });
    this.skeleton = parsed?.skeleton ?? (language.isData ? text : skeletonOf(text, scanLiterals(text, language)));
    this.heads = parsed?.heads;
    this.mentions = parsed?.mentions ?? [];
    this.lines = linesOf(text);
    this.code = linesOf(this.skeleton);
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

  /** Long comments and docstrings, with the blank lines around them. Types in a doc comment count as code. */
  longComments(): LineRange[] {
    const isProse = (line: number): boolean =>
      NO_CODE.test(this.trimmed(line)) && !DOCUMENTED_TYPE.test(this.lines[line - 1] ?? '');
    // A long string that is given to something, such as a template or a query, is code.
    const isValue = ({ start, end }: LineRange): boolean =>
      this.trimmed(start) === IN_STRING ||
      (!!this.codeOf({ start, end }).trim() &&
        (!this.language.hasDocstrings || /[=([{,+\\]$/.test(this.trimmed(start - 1))));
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
    const known = this.known.get(parent);
    if (known) return known;
    const [from, to] = parent ? [parent.headEnd + 1, parent.end] : [1, this.lines.length];
    const trimmed = (line: number): string => this.trimmed(line);
    const heads =
      (parent ? parent.parsed?.children : this.heads)?.filter(({ head }) => head <= to) ??
      indentedHeads({ code: this.code, trimmed, opensWithColon: !!this.language.hasDocstrings }, from, to);
    const starts = heads.map(({ first }, index) =>
      index ? Math.max(this.commentAbove(first), (heads[index - 1]?.headEnd ?? 0) + 1) : from,
    );
    const blocks = heads.map((head, index) => ({
      ...head,
      ...this.asTest(head, parent),
      start: starts[index] ?? from,
      end: (starts[index + 1] ?? to + 1) - 1,
    }));
    this.known.set(parent, blocks);
    return blocks;
  }

  /** The blocks that a line is in, from the outermost inwards. */
  blocksAt(line: number, parent?: Block): Block[] {
    const blocks = this.blocks(parent);
    let [low, high] = [0, blocks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((blocks[middle]?.end ?? 0) < line) low = middle + 1;
      else high = middle;
    }
    const block = blocks[low];
    return block && block.start <= line ? [block, ...this.blocksAt(line, block)] : [];
  }

  /** The first line of the comment that stands right above a line, or else that line. */
  commentAbove(line: number): number {
    while (line > 1 && !this.trimmed(line - 1) && this.lines[line - 2]?.trim()) line--;
    return line;
  }

  private asTest({ first, head, name }: Head, parent?: Block): Pick<Block, 'kind' | 'name'> | undefined {
    const { inTestFile, anywhere, decorator, isFlat } = this.language.tests ?? {};
    if (isFlat && parent?.kind === 'test') return undefined;
    const opening = this.trimmed(head) + (this.trimmed(head).endsWith('(') ? this.trimmed(head + 1) : '');
    const found = (this.isTestFile ? inTestFile?.exec(opening) : undefined) ?? anywhere?.exec(opening);
    const isTest = found ?? decorator?.test(this.trimmedLines.slice(first - 1, head).join(' '));
    return isTest ? { kind: 'test', name: found?.groups?.name ?? name } : undefined;
  }

  private trimmed(line: number): string {
    return this.trimmedLines[line - 1] ?? '';
  }
}
