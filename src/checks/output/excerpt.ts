import { isForeignFrame } from '../../ecosystems/frames';
import { ECOSYSTEMS } from '../../ecosystems/index';
import { anyOf, Recent, asMessage, clip, detached } from '../../ecosystems/shared/text';

const LINE_LENGTH = 400;
const TAIL_LINES = 80;
const LINES_BEFORE = 3;
const LINES_AFTER = 12;
const PASSAGES_AT_EACH_END = 4;
const REMEMBERED_ERRORS = 2000;
const BUDGET = { head: 1200, passage: 700, tail: 3000 };

const LOOKS_LIKE_ERROR = /error|fail|exception|panic|fatal|traceback|assert|expected|not ok|[✖✕✗×]/i;
const ROUTINE = /^\W*(?:\d[\d\-T:.,Z ]*\W*)?(?:debug|trace|info)\b/i;
const WRAPPER_NOISE = anyOf(ECOSYSTEMS.map(({ noise }) => noise));

interface Line {
  number: number;
  text: string;
}

/** Keeps the start of the output, its end, and the first and last passages that look like errors. */
export class Excerpt {
  private count = 0;
  private readonly head: Line[] = [];
  private headLength = 0;
  private readonly tail = new Recent(TAIL_LINES);
  private readonly passages: Line[][] = [];
  private linesOwed = 0;
  private readonly seenErrors = new Set<string>();

  add(text: string): void {
    if (text.includes(':') && isForeignFrame(text)) return;
    const number = this.count++;
    if (this.headLength < BUDGET.head) {
      this.head.push(numbered(text, number));
      this.headLength += Math.min(text.length, LINE_LENGTH) + 1;
    }
    if (this.linesOwed > 0) {
      this.linesOwed--;
      this.passages.at(-1)?.push(numbered(text, number));
    } else if (LOOKS_LIKE_ERROR.test(text) && this.isNewError(text)) {
      const lines = [...this.tail.peek().slice(-LINES_BEFORE), text];
      this.passages.push(lines.map((line, index) => numbered(line, number + 1 - lines.length + index)));
      if (this.passages.length > 2 * PASSAGES_AT_EACH_END) this.passages.splice(PASSAGES_AT_EACH_END, 1);
      this.linesOwed = LINES_AFTER;
    }
    this.tail.add(text);
  }

  text(): string {
    const kept = [...this.head, ...this.passages.flatMap(aroundError), ...this.tailLines()];
    const parts: string[] = [];
    let next = 0;
    for (const { number, text } of kept.sort((a, b) => a.number - b.number)) {
      if (number < next) continue;
      if (number > next) parts.push(`[… ${number - next} lines cut …]`);
      parts.push(text);
      next = number + 1;
    }
    return parts.join('\n').trim();
  }

  /** The last lines that say something, after the last error if they do not hold one. */
  ending(): string {
    const informative = (lines: Line[]): string[] => [
      ...new Set(lines.map(({ text }) => text).filter((text) => text && !WRAPPER_NOISE.test(text))),
    ];
    const last = informative(this.tailLines()).slice(-10);
    if (last.some(isError)) return asMessage(last);
    const error = this.passages.map((passage) => informative(aroundError(passage))).findLast((it) => it.some(isError));
    return asMessage([...new Set([...(error?.slice(error.findIndex(isError)).slice(0, 5) ?? []), ...last])]);
  }

  private tailLines(): Line[] {
    const lines = this.tail.peek().map((text, index, all) => numbered(text, this.count - all.length + index));
    return within(lines.reverse(), BUDGET.tail).reverse();
  }

  /** Noise repeats itself with other numbers, and must not crowd out the one real failure. */
  private isNewError(text: string): boolean {
    if (ROUTINE.test(text)) return false;
    const shape = text.slice(0, 100).replace(/\b[\da-f]*\d[\da-f]*\b|\d+/g, '0');
    if (this.seenErrors.has(shape)) return false;
    if (this.seenErrors.size >= REMEMBERED_ERRORS) this.seenErrors.clear();
    this.seenErrors.add(detached(shape));
    return true;
  }
}

const isError = (text: string): boolean => LOOKS_LIKE_ERROR.test(text) && !ROUTINE.test(text);
const numbered = (text: string, number: number): Line => ({ number, text: clip(text, LINE_LENGTH) });

function aroundError(passage: Line[]): Line[] {
  const start = passage.findIndex(({ text }) => isError(text));
  const before = passage.slice(0, Math.max(0, start));
  return [...before.filter(({ text }) => text.length < 120), ...within(passage.slice(before.length), BUDGET.passage)];
}

function within(lines: Line[], budget: number): Line[] {
  let length = 0;
  return lines.filter(({ text }) => (length += text.length + 1) <= budget);
}
