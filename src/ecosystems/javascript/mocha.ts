import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import { TESTS, TEST_FILES, byLine, narrowing } from '../shared/calls';
import { asMessage, indentOf, leadingMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { mochaListing } from './reports';
import { BAIL_LETTER, crashMessage, GLOB_CHARACTERS, focusOnFiles, placeByTitles } from './test-files';

const MOST_LISTED = 100_000;
const RESULT = /^ +(?:([✔✓√])|(-)|\d+\)) (.*?)(?: \(\d+ms\))?$/;
const TOTAL = /^ {2}(\d+) (?:(passing) \(\d+\w+\)|(pending|failing))$/;
const FAILURE = /^ {2}(\d+)\) (.*)$/;
const HOOK = /^"(?:before|after) (?:all|each)" hook/;

const SYNTAX = {
  takesValue: options(
    '-r --require -R --reporter -t --timeout -u --ui -s --slow --extension --ignore --exclude --config',
  ),
  switches: options('--recursive --exit -b --bail --check-leaks --parallel -c --colors? --forbid-* --no-*'),
};
const CONFIGS = ['js', 'cjs', 'mjs', 'json', 'jsonc', 'yml', 'yaml'].map((type) => `.mocharc.${type}`);

export const mocha: Tool = {
  name: 'mocha',
  kindOf: byLine({ test: /^_?mocha / }),
  takesTestFiles: TEST_FILES,
  wakesOn: /^ +(?:[✔✓√-] |\d+\) |\d+ passing|Exception during)/,
  read: (found) => new MochaReader(found),
  report: mochaListing,
  place: placeByTitles,
  focus: focusOnFiles(GLOB_CHARACTERS),
  message: (lines) => leadingMessage(lines.map((line) => line.replace(/^ {5,6}/, ''))),
  narrow: narrowing(/^_?mocha$/, SYNTAX, async ({ options }, folder) => {
    // Mocha adds the files of `spec` to those on its command line.
    const named = options.includes('--config') ? [options[options.indexOf('--config') + 1] ?? ''] : CONFIGS;
    const config = await folder.text(...named, 'package.json');
    const hasSpec = /\bspec["']?\s*:/.test(config) || options.some((word) => word.startsWith('--spec'));
    return hasSpec ? undefined : [...options, TESTS];
  }),
  bail: { program: /^_?mocha$/, option: BAIL_LETTER },
  alwaysCounts: true,
  buildsNothing: true,
};

class MochaReader implements LineReader {
  private suites: string[] = [];
  /** Held until the summary, since other runners' lists look the same. */
  private listed: { titles: string[]; status: 'passed' | 'skipped' }[] = [];
  private inLoggedValue = false;
  private failing = 0;
  private recapped = 0;
  private afterSummary = false;
  private titles?: string[];
  private open?: Block;
  private hasStack = false;
  private crash?: SeenTest & { detail: Block };

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    let match: RegExpExecArray | null;
    if (this.titles) return this.title(text.trim());
    if (this.recapped < this.failing && (match = FAILURE.exec(text)) && Number(match[1]) === this.recapped + 1) {
      this.recapped++;
      this.titles = [];
      return this.title(match[2] ?? '');
    }
    if (this.open && this.continues(this.open, text)) return;
    if (text.startsWith('  ')) {
      if ((match = TOTAL.exec(text))) this.total(match[2] ?? match[3], Number(match[1]));
      else this.list(text);
    } else if (text.startsWith(' Exception during run: ')) {
      this.crash = this.found.failure({ name: 'The tests could not be loaded', isLoad: true });
      this.startDetail(this.crash.detail);
      this.crash.detail.add(text.slice(' Exception during run: '.length));
    } else {
      this.inLoggedValue = /[{[(]$/.test(text);
    }
  }

  end(): void {
    if (this.crash) this.crash.message = crashMessage(this.crash.detail.lines) || asMessage(this.crash.detail.lines);
  }

  private continues(detail: Block, text: string): boolean {
    const isLast = this.recapped >= this.failing;
    if (isLast && ((this.hasStack && !/^\s+at |^\s*Caused by/.test(text)) || TOTAL.test(text))) this.open = undefined;
    else {
      this.hasStack ||= /^\s+at /.test(text);
      detail.add(text);
    }
    return !!this.open;
  }

  private startDetail(detail: Block): void {
    this.open = detail;
    this.hasStack = false;
  }

  /** A failure's heading has a line for each suite, and ends with a colon. */
  private title(text: string): void {
    const isLast = text.endsWith(':') || !text;
    const titles = [...(this.titles ?? []), text.replace(/:$/, '')].filter(Boolean);
    this.titles = isLast ? undefined : titles;
    if (!isLast) return;
    const isLoad = HOOK.test(titles.at(-1) ?? '');
    this.startDetail(this.found.failure({ name: titles.join(' > '), titles, isLoad }).detail);
    // Mocha counts a hook as a failing test, and the census would then miss it once it is fixed.
    if (!isLoad) this.found.count({ passed: 0, failed: 1, skipped: 0 });
  }

  private list(text: string): void {
    const depth = indentOf(text) / 2 - 1;
    const [, passed, skipped, title] = RESULT.exec(text) ?? [];
    if (title === undefined) {
      const isSuite =
        !this.inLoggedValue && Number.isInteger(depth) && depth <= this.suites.length && !/^ +at /.test(text);
      if (isSuite) this.suites = [...this.suites.slice(0, depth), text.trim()];
      return;
    }
    this.inLoggedValue = false;
    if ((passed || skipped) && this.listed.length < MOST_LISTED) {
      this.listed.push({ titles: [...this.suites.slice(0, depth), title], status: passed ? 'passed' : 'skipped' });
    }
  }

  private total(word: string | undefined, count: number): void {
    if (word === 'passing') {
      this.afterSummary = true;
      this.failing = this.recapped = 0;
      this.report('passed', count);
    } else if (!this.afterSummary) return;
    else if (word === 'pending') this.report('skipped', count);
    else this.failing = count;
  }

  private report(status: 'passed' | 'skipped', count: number): void {
    this.found.count({ passed: 0, failed: 0, skipped: 0, [status]: count });
    const own = this.listed.filter((test) => test.status === status);
    this.listed = this.listed.filter((test) => test.status !== status);
    for (const { titles } of own.slice(Math.max(0, own.length - count))) {
      this.found.test({ name: titles.join(' > '), titles, status });
    }
  }
}
