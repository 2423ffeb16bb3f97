// test-unit is started just as Minitest is, and prints something else. Passing tests are named only with -v.
import type { Block } from '../block';
import type { Findings } from '../findings';
import { asMessage, tally } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { focusOnFiles, placeByClass } from './minitest';

const SUMMARY = /^(\d+) tests, \d+ assertions, \d+ failures, \d+ errors, \d+ pendings/;
const SUITE = /^( *)(\S.*):$/;
const STARTED = /^( +)(test.*?):(?:\t.*|[.A-Z]?(?:: \([\d.]+\))?)$/;
const RESULT = /: \(\d+\.\d+\)$/;
const FAILURE = /^(?:Failure|Error): (.+?)\(([A-Z].*?)\)(?::(?: (.*))?)?$/;
const RULE = /^={20,}$/;
const FRAME_OR_SOURCE = /^\S+:\d+:in |^ +(?:=> +)?\d+:(?: |$)/;

export const testUnit: Tool = {
  name: 'test-unit',
  wakesOn: /^Loaded suite |^\d+ tests, \d+ assertions/,
  read: (found) => new TestUnitReader(found),
  place: placeByClass,
  message: (lines) => asMessage(lines.filter((line) => !FRAME_OR_SOURCE.test(line))),
  focus: focusOnFiles,
};

class TestUnitReader implements LineReader {
  /** The headings above the test, each indented by two more spaces. */
  private suites: string[] = [];
  private running?: { name: string; status: 'passed' | 'failed' | 'skipped' };
  /** Each failure, omission or note is printed between two rules. */
  private followsRule = false;
  private open?: Block;

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    const { followsRule } = this;
    this.followsRule = RULE.test(text);
    let match: RegExpExecArray | null;
    if (this.followsRule) this.open = undefined;
    else if (followsRule && (match = FAILURE.exec(text))) this.failure(match);
    else if ((match = SUMMARY.exec(text))) this.summary(Number(match[1]), text);
    else if (this.open) this.open.add(text);
    else if (followsRule && /^(?:Pending|Omission): /.test(text)) this.skip();
    else this.listed(text);
  }

  private listed(text: string): void {
    const started = STARTED.exec(text);
    const [, margin = '', title = ''] = started ?? (this.running ? null : SUITE.exec(text)) ?? [];
    const above = this.suites.slice(0, margin.length / 2);
    if (started) {
      // A class is listed under the class that it inherits from, which is no part of its name.
      const own = above.findLastIndex((name) => /^[A-Z][\w:]*$/.test(name));
      this.running = { name: `${above.slice(Math.max(own, 0)).join('::')}#${title}`, status: 'passed' };
    } else if (title) this.suites = [...above, title];
    if (!this.running || !RESULT.test(text)) return;
    if (this.running.status !== 'failed') this.found.test(this.running);
    this.running = undefined;
  }

  private skip(): void {
    if (this.running?.status === 'passed') this.running.status = 'skipped';
  }

  private failure([, title, suite, message]: RegExpExecArray): void {
    this.open = this.found.failure({ name: this.running?.name ?? `${suite}#${title}` }).detail;
    if (message) this.open.add(message);
    if (this.running) this.running.status = 'failed';
  }

  private summary(all: number, text: string): void {
    const [failed, skipped] = [tally(text, 'failures|errors'), tally(text, 'pendings|omissions')];
    this.found.count({ passed: all - failed - skipped, failed, skipped });
    this.open = this.running = undefined;
  }
}
