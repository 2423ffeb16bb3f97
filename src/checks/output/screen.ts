/** Rows that a cursor may still go back to. */
const REDRAWABLE_ROWS = 60;
/** A longer row keeps this much of each end. */
const ROW_END = 16_000;
const LONGEST_ESCAPE = 4096;

/* eslint-disable no-control-regex */
const CONTROL =
  /\r*\n|\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x00-\x08\x0b-\x1f\x7f]/g;
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|[\]P_^][^\x07\x1b\n]*\x1b?|[ -/]*)$/;
/* eslint-enable no-control-regex */

/** Turns terminal output into the plain lines that a person would be left looking at. */
export class Screen {
  private rows = [''];
  private row = 0;
  private column = 0;
  private unfinished = '';
  private redraws = false;

  /** Returns the lines that can no longer change. */
  write(data: string): string[] {
    let text = this.unfinished + data;
    this.unfinished = UNFINISHED_ESCAPE.exec(text.slice(-LONGEST_ESCAPE))?.[0] ?? '';
    text = text.slice(0, text.length - this.unfinished.length);
    let from = 0;
    for (const match of text.matchAll(CONTROL)) {
      this.print(text.slice(from, match.index));
      from = match.index + match[0].length;
      if (match[2]) this.obey(match[2], Number(match[1]) || 0);
      else if (match[0].endsWith('\n')) this.moveTo(this.row + 1, 0);
      else if (match[0] === '\r') this.column = 0;
      else if (match[0] === '\b') this.column = Math.max(0, this.column - 1);
    }
    this.print(text.slice(from));
    return this.release(Math.min(this.row, this.rows.length - REDRAWABLE_ROWS));
  }

  /** The text before the cursor, which is empty at the start of a line. */
  get currentLine(): string {
    return (this.rows[this.row] ?? '').slice(0, this.column);
  }

  /** The finished lines, unless the command is one that redraws them. */
  settle(): string[] {
    return this.redraws ? [] : this.release(this.row);
  }

  end(): string[] {
    return this.release(this.rows.findLastIndex((row) => row !== '') + 1);
  }

  private release(count: number): string[] {
    if (count <= 0) return [];
    this.row -= count;
    return this.rows.splice(0, count);
  }

  private print(text: string): void {
    if (!text) return;
    // Progress lines are rewritten whole, so whatever lay to the right is dropped.
    const before = this.rows[this.row] ?? '';
    let row = (this.column === before.length ? before : before.slice(0, this.column).padEnd(this.column)) + text;
    if (row.length > 4 * ROW_END) row = `${row.slice(0, ROW_END)} … ${row.slice(-ROW_END)}`;
    this.rows[this.row] = row;
    this.column = row.length;
  }

  private obey(command: string, amount: number): void {
    const steps = Math.max(1, amount);
    const nearby = (column: number): number => Math.max(0, Math.min(column, ROW_END));
    if (command === 'A' || command === 'F') {
      this.redraws = true;
      this.moveTo(Math.max(0, this.row - steps), command === 'F' ? 0 : this.column);
    } else if (command === 'B' || command === 'E') {
      this.moveTo(this.row + Math.min(steps, REDRAWABLE_ROWS), command === 'E' ? 0 : this.column);
    } else if (command === 'C') this.column = nearby(this.column + steps);
    else if (command === 'D') this.column = nearby(this.column - steps);
    else if (command === 'G') this.column = nearby(steps - 1);
    // ConPTY skips blank lines by placing the cursor, so this at least ends the line.
    else if (command === 'H' && this.column > 0) this.moveTo(this.row + 1, 0);
    else if (command === 'K') this.rows[this.row] = amount ? '' : this.currentLine;
    else if (command === 'J' && !amount) this.rows.splice(this.row, Infinity, this.currentLine);
  }

  private moveTo(row: number, column: number): void {
    while (this.rows.length <= row) this.rows.push('');
    this.row = row;
    this.column = column;
  }
}
