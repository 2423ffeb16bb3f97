import type { ContextItem } from '../events/messages';
import { frameFile } from './frame';
import type { ShownLines } from './shown-lines';
import type { SourceFile } from './reader';
import { linesOf, numbersIn, rangesOf, sizeOf, takeWithin, tokensOf } from './text';

/** Lines of one file that are worth sending, and why. */
export interface Excerpt {
  file: SourceFile;
  reason: string;
  lines: readonly number[];
}

export function allLines(file: SourceFile): number[] {
  return numbersIn({ start: 1, end: linesOf(file.text).length });
}

/** The leading ones of these lines that fit in `bytes`. */
export function linesWithin(file: SourceFile, lines: readonly number[], bytes: number): number[] {
  const all = linesOf(file.text);
  const texts = lines.map((line) => all[line - 1] ?? '');
  return lines.slice(0, takeWithin(texts, bytes).length);
}

/** A part of a briefing in the making: its text, and what a person is told of it. */
export class Section {
  readonly parts: string[] = [];
  readonly items: ContextItem[] = [];

  constructor(
    private readonly shown: ShownLines,
    private readonly tag: string,
  ) {}

  get size(): number {
    return this.parts.reduce((sum, part) => sum + sizeOf(`${part}\n`), 0);
  }

  addUnseen(excerpt: Excerpt): void {
    this.add({ ...excerpt, lines: this.shown.unseen(excerpt.file, excerpt.lines) });
  }

  add({ file, reason, lines }: Excerpt): void {
    if (!lines.length) return;
    const ranges = lines.length === linesOf(file.text).length ? undefined : rangesOf(lines);
    const text = frameFile(file, ranges, this.tag);
    this.shown.record(file, lines);
    this.parts.push(text);
    const about = { path: file.path, tokens: tokensOf(text) };
    if (file.signaturesOnly) this.items.push({ ...about, reason: `${reason} (signatures only)` });
    else this.items.push({ ...about, reason, ...(ranges && { ranges }) });
  }
}
