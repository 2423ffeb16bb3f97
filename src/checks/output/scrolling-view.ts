import { stripVTControlCharacters } from 'node:util';
import { WINDOW } from '../../backends/backend';
import { WholeEscapes } from './escapes';

/* eslint-disable no-control-regex */
/** Clearing the screen, setting the title, and asking for keys and focus in a form that only ConPTY reads. */
const TAKES_OVER = /\x1b\[[23]J|\x1b\]0;[^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[\?(?:9001|1004)[hl]/g;
/** To scroll in the middle of a long line, ConPTY ends it, goes back, and prints its last character again. */
const RESUMES_LINE = new RegExp(`\\r?\\n\\x1b\\[\\d+;${WINDOW.cols}H.`, 'gu');
const PLACES_CURSOR = /\x1b\[(?:\d*;(\d*)|\d*)H/g;
/* eslint-enable no-control-regex */

/** ConPTY paints a window of its own. This makes its output fit to show below other text, in a terminal of any size. */
export class ScrollingView {
  private readonly escapes = new WholeEscapes();
  private hasText = false;

  write(data: string): string {
    const text = this.escapes.take(data).replace(TAKES_OVER, '').replace(RESUMES_LINE, '');
    let from = 0;
    const shown = text.replace(PLACES_CURSOR, (escape: string, column: string | undefined, at: number) => {
      this.hasText ||= stripVTControlCharacters(text.slice(from, at)) !== '';
      from = at + escape.length;
      return `${this.hasText ? '\r\n' : ''}\x1b[${column || 1}G`;
    });
    this.hasText ||= stripVTControlCharacters(text.slice(from)) !== '';
    return shown;
  }
}
