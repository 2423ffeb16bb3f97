// Where blocks and statements end in the text of a `Code`, which has its file's line numbers.
import { Outline } from '../../syntax/outline';
import type { Match } from '../code';

const LONGEST_STATEMENT = 4000;
/** Minified code is not searched back to the start of its line. */
const LONGEST_LEAD = 200;

function lineStart(text: string, index: number): number {
  const from = Math.max(0, index - LONGEST_LEAD);
  const found = text.slice(from, index).lastIndexOf('\n');
  return found < 0 && from > 0 ? index : from + found + 1;
}

export class Extents {
  private readonly outline: Outline;
  private readonly lineEnds: number[];

  constructor(
    path: string,
    raw: string,
    private readonly text: string,
  ) {
    this.outline = new Outline(path, raw);
    this.lineEnds = [-1, ...Array.from(text.matchAll(/\n/g), ({ index }) => index)];
  }

  /** With its decorators, unless other code stands before it on its line. */
  startOf({ index, line }: Match): number {
    if (!/^[\w \t]*$|^[ \t]*[@#[]/.test(this.text.slice(lineStart(this.text, index), index))) return index;
    const block = this.outline.blocksAt(line).at(-1);
    const first = block && line <= block.head ? Math.min(block.first, line) : line;
    return (this.lineEnds[first - 1] ?? index - 1) + 1;
  }

  /** Of the innermost block that a line is in. */
  endOf(line: number): number {
    return this.lineEnds[this.outline.blocksAt(line).at(-1)?.end ?? line] ?? this.text.length;
  }

  /** The end of the block that a mark opens or decorates; 0 for one that stands alone, and so covers its whole file. */
  scopeOf(line: number, skipsFile?: RegExp): number {
    const [block, inner] = this.outline.blocksAt(line);
    if (!block) return 0;
    const isAlone =
      line < block.first ||
      (block.kind === 'statement' &&
        !block.name &&
        block.first === block.headEnd &&
        !this.outline.blocks(block).length);
    return !inner && (isAlone || skipsFile?.test(block.name ?? '')) ? 0 : this.endOf(line);
  }
}

/** From `index`, or from its receiver, to the end of its statement. It is put on one line, however it was wrapped. */
export function statementAt(text: string, index: number): string {
  const rest = text.slice(index, index + LONGEST_STATEMENT);
  let depth = 0;
  let end = rest.length;
  for (const { 0: mark, index: at } of rest.matchAll(/[()[\]{};]|(?<![.\\=])\n(?!\s*\.)/g)) {
    depth += '([{'.includes(mark) ? 1 : ')]}'.includes(mark) ? -1 : 0;
    if (depth > 0 || (depth === 0 && !';\n'.includes(mark))) continue;
    end = at;
    break;
  }
  const receiver = text.slice(index - 1, index + 1).includes('.') ? text.slice(lineStart(text, index), index) : '';
  const line = (receiver + rest.slice(0, end)).replace(/\\?\s+/g, ' ');
  return line.replace(/(?<=[([{]) |,? (?=[)\]}]|\.\w)/g, '').trim();
}
