const LONGEST_MESSAGE = 1500;
const STACK_OR_SOURCE = /^\s*(?:at .*(?:\)|:\d+)(?: \{)?$|❯ .*:\d+|>? *\d+ ?\||stack backtrace:|goroutine \d+ )/;
const FOREIGN_FRAME =
  /^[^(]*\(node:\w[\w/]*:\d+:\d+\)|^\s*(?:at |❯ |async )?node:[\w/]+:\d+|^\s*(?:at|❯) .*(?:node_modules[\\/]|\(<anonymous>\)|\(index \d+\)|org\.(?:junit|gradle|apache\.maven)\.|java\.base[/@]|\/rustc\/)|^\s+\d+: (?:core|std|__rustc|<fn\(\))/;

/** A frame of the runtime or of a dependency, which costs tokens and says little. */
export const isForeignFrame = (line: string): boolean => FOREIGN_FRAME.test(line);

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** Keeps both ends of a long text. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length / 2)} … ${text.slice(-length / 2)}`.toWellFormed();
}

/** A slice keeps the whole chunk that it was cut from in memory; a copy does not. */
export const detached = (text: string): string => ` ${text}`.slice(1);

export function dedent(lines: readonly string[]): string {
  const margin = Math.min(...lines.filter(Boolean).map(indentOf));
  return lines
    .map((line) => line.slice(margin))
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
}

export const asMessage = (lines: readonly string[]): string =>
  clip(dedent(lines.filter(Boolean)).trim(), LONGEST_MESSAGE);

/** What an error says before its stack or its quoted source begins. */
export function leadingMessage(lines: readonly string[]): string {
  const end = lines.findIndex((line) => STACK_OR_SOURCE.test(line));
  return asMessage(end < 0 ? lines : lines.slice(0, end));
}

/** The error in what a crashed Node process printed, after the source that it quotes. */
export function crashMessage(lines: readonly string[]): string {
  const start = lines.findLastIndex((line) => /^(?:Uncaught )?(?:[\w.]*Error|[\w.]+Exception)\b.*:/.test(line));
  return start < 0 ? asMessage(lines.filter(Boolean).slice(-8)) : leadingMessage(lines.slice(start));
}

/** The number before a word in a summary such as "3 failed, 1 passed"; the sum, if several words match. */
export function tally(summary: string, words: string): number {
  const matches = [...summary.matchAll(new RegExp(`(\\d+) (?:${words})\\b`, 'g'))];
  return matches.reduce((sum, match) => sum + Number(match[1]), 0);
}

/** The last lines seen, for an error that is printed before it is known whose it is. */
export class Recent {
  private lines: string[] = [];

  constructor(private readonly limit: number) {}

  add(line: string): void {
    if (this.lines.push(line) >= 2 * this.limit) this.lines = this.lines.slice(-this.limit);
  }

  peek(): string[] {
    return this.lines.slice(-this.limit);
  }

  take(): string[] {
    const lines = this.peek();
    this.lines = [];
    return lines;
  }
}
