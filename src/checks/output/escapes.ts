const LONGEST_ESCAPE = 4096;
// eslint-disable-next-line no-control-regex
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|[\]P_^][^\x07\x1b\n]*\x1b?|[ -/]*)$/;

/** Holds back an escape sequence that a chunk ends in the middle of. */
export class WholeEscapes {
  private unfinished = '';

  take(data: string): string {
    const text = this.unfinished + data;
    this.unfinished = UNFINISHED_ESCAPE.exec(text.slice(-LONGEST_ESCAPE))?.[0] ?? '';
    return text.slice(0, text.length - this.unfinished.length);
  }
}
