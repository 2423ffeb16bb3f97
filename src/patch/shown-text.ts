import { groupBy } from '../events/group-by';
import { withoutBulk } from './bulk';
import { lineAt, type Replacement } from './lines';
import { MARK } from './masked';
import { EditError } from './rewrite';

/** Marks that touch count as one, as nothing shows where one stretch ends and the next begins. */
const MARKS = new RegExp(`(?:${MARK.source})+`, 'g');

interface Mark {
  text: string;
  start: number;
  end: number;
}

interface Hidden extends Mark {
  real: string;
}

/** A file's text as the model sees it, and the way back from there to what the marks in it stand for. */
export class ShownText {
  readonly text: string;
  private readonly hidden: Hidden[];

  constructor(
    private readonly path: string,
    private readonly real: string,
    mask: (text: string) => string,
  ) {
    const shown = withoutBulk(path, mask(real));
    const hidden = shown === real ? undefined : align(shown, real);
    [this.text, this.hidden] = hidden ? [shown, hidden] : [real, []];
  }

  /** The same replacement in the real text. With `keepsMarks`, the edit neither quoted nor wrote one. */
  toReal({ from, to, lines }: Replacement, keepsMarks: boolean): Replacement {
    if (!this.hidden.length) return { from, to, lines };
    const [start, end] = [offsetOfLine(this.text, from), offsetOfLine(this.text, to)];
    const old = this.hidden
      .filter((mark) => mark.start >= start && mark.end <= end)
      .map((mark) => ({ ...mark, start: mark.start - start, end: mark.end - start }));
    const marks = marksIn(lines);
    const values = keepsMarks ? inOrder(old, marks) : bySurroundings(old, this.text.slice(start, end), marks, lines);
    if (!values) {
      throw new EditError(
        `It is not clear which hidden value each ${(marks[0] ?? old[0])?.text} in new_text for ${this.path} stands for. A mark can be kept or dropped, but not added or changed. Edit around the marks, or one at a time.`,
      );
    }
    let index = 0;
    return {
      from: this.realLineAt(start),
      to: this.realLineAt(end),
      lines: lines.replace(MARKS, () => values[index++] ?? ''),
    };
  }

  private realLineAt(offset: number): number {
    const above = this.hidden.filter(({ end }) => end <= offset);
    return lineAt(
      this.real,
      above.reduce((sum, { text, real }) => sum + real.length - text.length, offset),
    );
  }
}

export function hasMarks(text: string): boolean {
  return text.search(MARKS) >= 0;
}

function marksIn(text: string): Mark[] {
  return Array.from(text.matchAll(MARKS), ({ 0: mark, index }) => ({
    text: mark,
    start: index,
    end: index + mark.length,
  }));
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let passed = 0; passed < line; passed++) offset = text.indexOf('\n', offset) + 1 || text.length;
  return offset;
}

/** What each mark stands for. Undefined unless the text between the marks fits the real text in one way only. */
function align(shown: string, real: string): Hidden[] | undefined {
  const marks = marksIn(shown);
  const pieces = shown.split(MARKS);
  const starts = [0];
  const endOf = (index: number): number => (starts[index] ?? 0) + (pieces[index]?.length ?? 0);
  for (const [index, piece] of pieces.slice(1, -1).entries()) starts.push(real.indexOf(piece, endOf(index) + 1));
  starts.push(real.length - (pieces.at(-1)?.length ?? 0));
  const isOnlyFit = pieces
    .slice(1, -1)
    .every(
      (piece, index) => real.lastIndexOf(piece, (starts[index + 2] ?? 0) - piece.length - 1) === starts[index + 1],
    );
  if (!isOnlyFit || starts.includes(-1)) return undefined;
  return marks.map((mark, index) => ({ ...mark, real: real.slice(endOf(index), starts[index + 1]) }));
}

function inOrder(old: readonly Hidden[], marks: readonly Mark[]): string[] | undefined {
  const isSame = old.length === marks.length && old.every(({ text }, index) => text === marks[index]?.text);
  return isSame ? old.map(({ real }) => real) : undefined;
}

/** Tells the marks apart by less and less of the text around them, since their order alone may have changed. */
function bySurroundings(
  old: readonly Hidden[],
  oldLines: string,
  marks: readonly Mark[],
  lines: string,
): string[] | undefined {
  const after = marks.map((mark) => ({ real: undefined as string | undefined, keys: keysOf(lines, mark) }));
  const unused = new Set(old.map((mark) => ({ real: mark.real, keys: keysOf(oldLines, mark) })));
  for (const level of after[0]?.keys.keys() ?? []) {
    const open = groupBy(
      after.filter(({ real }) => real === undefined),
      ({ keys }) => keys[level] ?? '',
    );
    const offered = groupBy([...unused], ({ keys }) => keys[level] ?? '');
    for (const [key, wanting] of open) {
      const found = offered.get(key) ?? [];
      const isOneValue = found.length >= wanting.length && found.every(({ real }) => real === found[0]?.real);
      if (!isOneValue && (level > 0 || found.length !== wanting.length)) continue;
      for (const [index, source] of found.slice(0, wanting.length).entries()) {
        Object.assign(wanting[index] ?? {}, { real: source.real });
        unused.delete(source);
      }
    }
  }
  const values = after.flatMap(({ real }) => real ?? []);
  return values.length === marks.length ? values : undefined;
}

/** A mark with the lines around it, with its own line, with the start of that, with the end, and alone. */
function keysOf(text: string, mark: Mark): string[] {
  const [lead = '', above = ''] = text.slice(0, mark.start).slice(-500).split('\n').reverse();
  const [tail = '', below = ''] = text.slice(mark.end, mark.end + 500).split('\n');
  return [[above, lead, tail, below], [lead, tail], [lead], [tail], []].map((parts) =>
    [mark.text, ...parts.map((part) => part.trim())].join('\n'),
  );
}
