import { WINDOW } from '../../backends/backend';
import { WholeEscapes } from './escapes';

/** Rows that a cursor may still go back to. */
const REDRAWABLE_ROWS = 60;
/** A longer line keeps this much of each end. */
const LINE_END = 16_000;
/** Stands in the second cell of a wide character. One outside the basic plane has two code units already. */
const SECOND_CELL = '\0';
const WIDE =
  /(?=[^\u{10000}-\u{10ffff}])[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\p{Emoji_Presentation}]/gu;
const STARTS_MID_CHARACTER = /^[\0\udc00-\udfff]/;

const CONTROL =
  // eslint-disable-next-line no-control-regex
  /\r*\n|\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x00-\x08\x0b-\x1f\x7f]/g;

/**
 * Turns terminal output into the plain lines that a person would be left looking at. A row is a whole line until the
 * output places the cursor, as ConPTY's does. From then on it is a row of the window, and long lines wrap.
 */
export class Screen {
  private readonly escapes = new WholeEscapes();
  private rows = [''];
  /** The rows whose line goes on in the next, counted from the first that there ever was. */
  private readonly wrapped = new Set<number>();
  private released = 0;
  /** The released rows of a line that has not ended. */
  private begun = '';
  private row = 0;
  private column = 0;
  /** The window's first row. */
  private top = 0;
  private redraws = false;
  private places = false;

  /** Returns the lines that can no longer change. */
  write(data: string): string[] {
    const text = this.escapes.take(data);
    let from = 0;
    for (const match of text.matchAll(CONTROL)) {
      this.print(text.slice(from, match.index));
      from = match.index + match[0].length;
      if (match[2]) this.obey(match[2], match[1] ?? '');
      else if (match[0].endsWith('\n')) this.moveTo(this.row + 1, this.places && match[0] === '\n' ? this.column : 0);
      else if (match[0] === '\r') this.column = 0;
      else if (match[0] === '\b') this.column = Math.max(0, this.column - 1);
    }
    this.print(text.slice(from));
    return this.release(Math.min(this.row, this.rows.length - REDRAWABLE_ROWS));
  }

  /** The text before the cursor, which is empty at the start of a line. */
  get currentLine(): string {
    return this.beforeCursor.replaceAll(SECOND_CELL, '');
  }

  /** The finished lines, unless the command is one that redraws them. */
  settle(): string[] {
    return this.redraws ? [] : this.release(this.row);
  }

  end(): string[] {
    this.wrapped.delete(this.released + this.usedRows - 1);
    return this.release(this.usedRows);
  }

  private get beforeCursor(): string {
    return (this.rows[this.row] ?? '').slice(0, this.column);
  }

  private get usedRows(): number {
    return this.rows.findLastIndex((row) => row !== '') + 1;
  }

  private release(count: number): string[] {
    if (count <= 0) return [];
    const [rows, first] = [this.rows.splice(0, count), this.released];
    this.released += count;
    this.row -= count;
    this.top = Math.max(0, this.top - count);
    if (!this.places) return rows;
    return rows.flatMap((row, index) => {
      const line = shortened(this.begun + row.replaceAll(SECOND_CELL, ''));
      const goesOn = this.wrapped.delete(first + index);
      this.begun = goesOn ? line : '';
      return goesOn ? [] : line.trimEnd();
    });
  }

  private print(text: string): void {
    if (!text) return;
    if (this.places) return this.paint(text.replace(WIDE, `$&${SECOND_CELL}`));
    // Progress lines are rewritten whole, so whatever lay to the right is dropped.
    const before = this.rows[this.row] ?? '';
    const row = shortened((this.column === before.length ? before : this.beforeCursor.padEnd(this.column)) + text);
    this.rows[this.row] = row;
    this.column = row.length;
  }

  private paint(cells: string): void {
    for (let from = 0; ;) {
      let to = Math.min(cells.length, from + Math.max(0, WINDOW.cols - this.column));
      if (to > from && STARTS_MID_CHARACTER.test(cells.charAt(to))) to--;
      this.overwrite(cells.slice(from, to));
      this.column += to - from;
      if (to === cells.length) return;
      this.wrapped.add(this.released + this.row);
      this.moveTo(this.row + 1, 0);
      from = to;
    }
  }

  private overwrite(cells: string): void {
    const after = (this.rows[this.row] ?? '').slice(this.column + cells.length);
    if (cells) this.rows[this.row] = this.beforeCursor.padEnd(this.column) + cells + after;
  }

  private obey(command: string, parameters: string): void {
    if (command === 'm') return;
    const [amount = 0, second = 0] = parameters.split(';').map((number) => Number(number) || 0);
    const steps = Math.max(1, amount);
    const nearby = (column: number): number => Math.max(0, Math.min(column, LINE_END));
    if (command === 'A' || command === 'F') {
      this.redraws = true;
      this.moveTo(Math.max(0, this.row - steps), command === 'F' ? 0 : this.column);
    } else if (command === 'B' || command === 'E') {
      this.moveTo(this.row + Math.min(steps, REDRAWABLE_ROWS), command === 'E' ? 0 : this.column);
    } else if (command === 'C') this.column = nearby(this.column + steps);
    else if (command === 'D') this.column = nearby(this.column - steps);
    else if (command === 'G') this.column = nearby(steps - 1);
    else if (command === 'H' || command === 'f') this.place(steps, Math.max(1, second));
    else if (command === 'X') this.erase(Math.min(steps, WINDOW.cols));
    else if (command === 'K') this.eraseRow(amount ? '' : this.beforeCursor);
    else if (command === 'J') this.eraseWindow(amount);
  }

  private place(row: number, column: number): void {
    this.redraws = this.places = true;
    this.moveTo(this.top + Math.min(row, WINDOW.rows) - 1, Math.min(column, WINDOW.cols) - 1);
  }

  private erase(count: number): void {
    this.overwrite(' '.repeat(count));
    if (this.column + count >= WINDOW.cols) this.eraseRow(this.beforeCursor);
  }

  private eraseRow(kept: string): void {
    this.rows[this.row] = kept;
    this.wrapped.delete(this.released + this.row);
  }

  private eraseWindow(how: number): void {
    // A test that clears the screen must not take the results so far with it, so the window moves below them.
    if (how === 2 || (!how && this.places && this.row === this.top && !this.column)) {
      this.top = this.usedRows;
      this.rows.length = this.top;
      this.place(1, 1);
    } else if (!how) {
      for (let row = this.row; row < this.rows.length; row++) this.wrapped.delete(this.released + row);
      this.rows.splice(this.row, Infinity, this.beforeCursor);
    }
  }

  private moveTo(row: number, column: number): void {
    while (this.rows.length <= row) this.rows.push('');
    this.row = row;
    this.column = column;
    this.top = Math.max(this.top, row - WINDOW.rows + 1);
  }
}

function shortened(line: string): string {
  return line.length > 4 * LINE_END ? `${line.slice(0, LINE_END)} … ${line.slice(-LINE_END)}` : line;
}
