// node:test's spec reporter, which it uses in a terminal. Elsewhere it prints TAP.
import type { SourceLocation } from '../../events/checks';
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import { TESTS, TEST_FILES, narrowing } from '../shared/calls';
import { locationOf, Recent, indentOf, leadingMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { nodeTestReport } from './reports';
import { crashMessage, GLOB_CHARACTERS, focusOnFiles, namesFile, placeByTitles } from './test-files';

const ENTRY = /^( *)([▶✔✖﹣⚠]) (.*?)(?: \(([\d.]+)ms\)( # .*)?)?$/;
const TOTAL = /^ℹ (tests|pass|fail|cancelled|skipped|todo|duration_ms) ([\d.]+)$/;
const RECAP_PLACE = /^test at (.+):(\d+):(\d+)$/;

const SYNTAX = {
  takesValue: options('-r --require --import --loader --env-file --test-reporter* --test-concurrency --test-timeout'),
  switches: options('--test --test-force-exit --no-* --enable-source-maps --experimental-(strip|transform|test|vm)-*'),
};
const NODE = /^(?:node|tsx)$/;

export const nodeTest: Tool = {
  name: 'node:test',
  kindOf: ({ program, ownArgs }) => (NODE.test(program) && ownArgs.includes('--test') ? 'test' : undefined),
  takesTestFiles: TEST_FILES,
  wakesOn: /^[▶✔✖﹣⚠ℹ] /,
  read: (found) => new SpecReader(found),
  place: placeByTitles,
  report: nodeTestReport,
  focus: focusOnFiles(GLOB_CHARACTERS),
  message(lines) {
    const hasOwnWords = lines.some((line) => line.endsWith(' generatedMessage: false,'));
    const values = lines.filter((line) => /^\s+(?:actual|expected): (?!undefined,).*,$/.test(line));
    return [leadingMessage(lines), ...(hasOwnWords ? values.map((line) => line.trim().slice(0, -1)) : [])].join('\n');
  },
  narrow: narrowing(NODE, SYNTAX, ({ options }) => (options.includes('--test') ? [...options, TESTS] : undefined)),
  alwaysCounts: true,
  buildsNothing: true,
};

class SpecReader implements LineReader {
  private suites: string[] = [];
  private totals: Record<string, number> = {};
  private wholeFiles = { passed: 0, failed: 0 };
  /** By name and duration, which the recap repeats without the suites. A parent has only titles until it is recapped. */
  private readonly failed = new Map<string, SeenTest | string[]>();
  private readonly loose = new Recent(60);
  private open?: { detail: Block; indent: number };
  private isRecap = false;
  private recapPlace?: SourceLocation;

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    if (this.open && (!text || indentOf(text) > this.open.indent)) return this.open.detail.add(text);
    this.open = undefined;
    let match: RegExpExecArray | null;
    if (text === '✖ failing tests:') this.isRecap = true;
    else if ((match = ENTRY.exec(text))) this.entry(match);
    else if ((match = TOTAL.exec(text))) this.total(match[1] ?? '', Number(match[2]));
    else if (this.isRecap && (match = RECAP_PLACE.exec(text)))
      this.recapPlace = locationOf(match[1] ?? '', match[2], match[3]);
    else this.loose.add(text);
  }

  private entry([, margin = '', mark, name = '', duration, directive]: RegExpExecArray): void {
    const key = `${name} ${duration}`;
    const at = this.recapPlace;
    this.recapPlace = undefined;
    if (this.isRecap && !margin && mark !== '▶' && (at || this.failed.has(key))) {
      if (directive) this.open = { detail: this.found.block(), indent: 0 };
      else this.recap(name, key, at);
      return;
    }
    const depth = margin.length / 2;
    if (depth > this.suites.length || !Number.isInteger(depth)) return;
    const isParent = this.suites[depth] === name;
    this.suites.length = depth;
    if (mark === '▶') {
      if (!duration) this.suites.push(name);
      return;
    }
    // Other tools print these marks too, but not with such durations.
    if (!depth && !duration?.includes('.')) return;
    this.isRecap = false;

    const output = this.loose.take();
    const titles = [...this.suites, name].filter((title, index) => index || !namesFile(title, this.found.command));
    const test = { name: titles.join(' > '), titles };
    if (!titles.length) {
      if (!isParent) this.wholeFile(name, mark === '✖', key, output);
    } else if (mark !== '✖' || directive) {
      this.found.recognise();
      this.found.test({ ...test, status: mark === '✔' && !directive ? 'passed' : 'skipped' });
    } else if (isParent) {
      this.failed.set(key, titles);
      this.open = { detail: this.found.block(), indent: margin.length };
    } else {
      const failure = this.found.failure(test);
      this.failed.set(key, failure);
      this.open = { detail: failure.detail, indent: margin.length };
    }
  }

  private wholeFile(file: string, hasFailed: boolean, key: string, output: string[]): void {
    this.wholeFiles[hasFailed ? 'failed' : 'passed']++;
    if (!hasFailed) return;
    const failure = this.found.failure({ name: '', at: { file }, isLoad: true, message: crashMessage(output) });
    this.failed.set(key, failure);
    failure.detail.addAll(output);
    this.open = { detail: failure.message ? this.found.block() : failure.detail, indent: 0 };
  }

  private recap(name: string, key: string, at: SourceLocation | undefined): void {
    const known = this.failed.get(key) ?? [name];
    this.failed.delete(key);
    const test = Array.isArray(known) ? this.found.failure({ name: known.join(' > '), titles: known }) : known;
    const detail = this.found.block();
    if (!test.isLoad) Object.assign(test, { at, detail });
    this.open = { detail, indent: 0 };
  }

  private total(name: string, value: number): void {
    this.totals[name] = value;
    if (name !== 'duration_ms') return;
    const { pass, fail = 0, cancelled = 0, skipped = 0, todo = 0 } = this.totals;
    if (pass === undefined) return;
    this.found.count({
      passed: pass - this.wholeFiles.passed,
      failed: fail + cancelled - this.wholeFiles.failed,
      skipped: skipped + todo,
    });
    this.totals = {};
    this.suites = [];
    this.wholeFiles = { passed: 0, failed: 0 };
  }
}
