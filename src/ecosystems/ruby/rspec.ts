// RSpec's console names only the examples that fail; its JSON report names them all.
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import { TESTS, byLine, narrowing } from '../shared/calls';
import { filesOfTests } from '../shared/focus-files';
import { asMessage, locationOf, tally } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { exampleName, rspecReport } from './rspec-report';

const SUMMARY = /^(\d+) examples?, \d+ failures?(?:,|$)/;
const HEADING = /^ {2}\d+\) ?(.*)$/;
const OUTSIDE =
  /^(?:An error occurred (?:while loading (.+)\.|in an? `.+` hook\.)|While loading (.+) an? `.+` (?:occurred|was).*)$/;
const RERUN = /^rspec ['"]?(.+?)(?::(\d+)|\[[\d:]+\])['"]? # ?(.*)$/;
const SELECTS_NO_FILE = options(`-[rIfoetTEO] --require --format --out --example* --tag --order --seed --options
  --(exclude-)?pattern -P --default-path --deprecation-out`);
const SYNTAX = {
  takesValue: SELECTS_NO_FILE,
  switches: options('-[bw] -f[pd] --(no-|force-)?colou?r --backtrace --warnings --tty'),
};

export const rspec: Tool = {
  name: 'rspec',
  kindOf: byLine({ test: /^(?:rspec|parallel_rspec|turbo_tests) / }),
  takesTestFiles: { except: SELECTS_NO_FILE },
  wakesOn: /^(?:Failures:$|\d+ examples?, |An error occurred |While loading )/,
  read: (found) => new RSpecReader(found),
  report: rspecReport,
  message: (lines) => asMessage(lines.filter((line) => !/^\s*# \S+:\d+/.test(line))),
  focus: filesOfTests,
  narrow: narrowing(/^rspec$/, SYNTAX, ({ options }) =>
    options.some((word) => /^(?:-P|--pattern)/.test(word)) ? undefined : [...options, TESTS],
  ),
  alwaysCounts: true,
  bail: { program: /^rspec$/, option: /^(?:-n|--next-failure)$/ },
};

class RSpecReader implements LineReader {
  private isListing = false;
  private open?: Block;
  /** Their files come last, in the same order. */
  private unplaced: SeenTest[] = [];
  private placed = 0;

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    let match: RegExpExecArray | null;
    if (text === 'Failures:') [this.isListing, this.open, this.unplaced, this.placed] = [true, undefined, [], 0];
    else if (this.isListing && (match = HEADING.exec(text))) this.failure(match[1] ?? '');
    else if ((match = OUTSIDE.exec(text))) this.outside(text, match[1] ?? match[2]);
    else if ((match = SUMMARY.exec(text))) this.summary(Number(match[1]), text);
    else if ((match = RERUN.exec(text))) this.place(match);
    else if (/^(?:Finished in \d|No examples found\.|Top \d+ slowest|Pending: )/.test(text))
      [this.isListing, this.open] = [false, undefined];
    else this.open?.add(text);
  }

  private failure(description: string): void {
    const failure = this.found.failure({ name: exampleName(description.replace(/ FIXED$/, '')) });
    this.unplaced.push(failure);
    this.open = failure.detail;
  }

  private outside(heading: string, file: string | undefined): void {
    this.open = this.found.failure({ name: file ? '' : heading, at: file ? { file } : undefined, isLoad: true }).detail;
  }

  private place([, file = '', line]: RegExpExecArray): void {
    const failure = this.unplaced[this.placed++];
    if (failure) failure.at = locationOf(file, line);
  }

  private summary(all: number, text: string): void {
    const [failed, skipped] = [tally(text, 'failures?'), tally(text, 'pending')];
    this.found.count({ passed: all - failed - skipped, failed, skipped });
    [this.isListing, this.open] = [false, undefined];
  }
}
