import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings } from '../findings';
import { TESTS, byLine, narrowing } from '../shared/calls';
import { filesOfTests } from '../shared/focus-files';
import { leadingMessage, locationOf } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { TEST_FILE } from './detect';

const FILE = /^running \d+ tests? from (.+)$/;
const RESULT = /^( *)(?:(\.\.?\/.+?) => )?(.+?) \.\.\.(?: (ok|ignored|FAILED|cancelled)(?: \((due to|\d)|$)|$)/;
const HEADING = /^(?:(.+) => (.+?):(\d+):(\d+)|(\S+) \(uncaught error\))$/;
const SUMMARY = /^(?:ok|FAILED) \| \d+ passed/;
const STATUSES = { ok: 'passed', ignored: 'skipped' } as const;

const TAKES_VALUE = options(
  '-[cL] --config --filter --cert --import-map --reporter --junit-path --seed --location --ext --preload',
);
const SYNTAX = {
  takesValue: TAKES_VALUE,
  switches: options(
    '-[ARWNESPq]+ --allow-* --deny-* --no-* --unstable* --parallel --doc --trace-* --quiet --clean --coverage --frozen',
  ),
};

export const denoTest: Tool = {
  name: 'deno test',
  kindOf: byLine({ test: /^deno (?:-\S+ )*test (?!.*--no-run )/, typecheck: /^deno test / }),
  usualArguments: () => Promise.resolve({ options: [], targets: [], finds: TEST_FILE }),
  wakesOn: /^(?:running \d+ tests? from |\.\.?\/.+ => | ERRORS$|(?:ok|FAILED) \| \d)/,
  read: (found) => new DenoReader(found),
  message: (lines) => leadingMessage(withoutSource(lines)).replace(/^error: /, ''),
  focus: filesOfTests,
  narrow: narrowing(/^deno$/, SYNTAX, ({ options, targets }) =>
    targets[0] === 'test' ? ['test', ...options, TESTS] : undefined,
  ),
  // What follows `--` goes to the standard library's snapshots.
  rewrites: [{ call: /^deno test .*-- /, when: options('-u --update'), drop: options('-u --update') }],
  alwaysCounts: true,
  goesOn: () => true,
};

/** Deno quotes the line that threw, with a caret under it. */
const withoutSource = (lines: string[]): string[] =>
  lines.filter((_, at) => !lines.slice(at, at + 2).some((line) => /^\s*\^$/.test(line)));

/** An example in the docs is named after its lines. */
const withoutLines = (text: string): string => text.replace(/(?:^file:\S*\/([^/]+))?[$#]\d+-\d+\.\w+$/, '$1');

class DenoReader implements LineReader {
  /** Unknown in a parallel run, where a step is printed without the test that it belongs to. */
  private file?: string;
  private titles: string[] = [];
  private section: 'results' | 'output' | 'errors' | 'failures' = 'results';
  /** By its name, the files in which a test failed. */
  private readonly files = new Map<string, string[]>();
  private open?: Block;

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    if (this.section === 'output') {
      if (text.endsWith('output end -----')) this.section = 'results';
    } else if (/------- (?:p\w+-test )?output -------$/.test(text)) this.section = 'output';
    else if (text === ' ERRORS') this.section = 'errors';
    else if (text === ' FAILURES') this.section = 'failures';
    else if (SUMMARY.test(text)) this.summary(text);
    else if (this.section === 'errors') this.error(text);
    else if (this.section === 'results') this.result(text);
  }

  private result(text: string): void {
    this.file = FILE.exec(text)?.[1] ?? this.file;
    const [, indent = '', file = this.file, title, word, reason] = RESULT.exec(text) ?? [];
    if (!title || !file) return;
    this.titles = [...this.titles.slice(0, indent.length / 2), withoutLines(title)];
    const test = { name: this.titles.join(' > '), at: { file: withoutLines(file) } };
    if (word === 'ok' || word === 'ignored') this.found.test({ ...test, status: STATUSES[word] });
    else if (word) this.files.set(test.name, [...(this.files.get(test.name) ?? []), test.at.file]);
    if (reason === 'due to') this.found.test({ ...test, status: 'failed' });
  }

  private error(text: string): void {
    const [, title, declaredIn = '', line, column, broken] = HEADING.exec(text) ?? [];
    if (broken) this.open = this.found.failure({ name: '', at: { file: withoutLines(broken) }, isLoad: true }).detail;
    else if (title && !/^\s|^error: /.test(title)) {
      const name = withoutLines(title).replaceAll(' ... ', ' > ');
      // With `describe` and `it`, a test is declared inside the library.
      const files = this.files.get(name) ?? this.files.get(name.split(' > ')[0] ?? '') ?? [];
      const file = files.includes(declaredIn)
        ? declaredIn
        : ((files.length > 1 ? files.shift() : files[0]) ?? withoutLines(declaredIn));
      const at = file === declaredIn ? locationOf(file, line, column) : { file };
      this.open = this.found.failure({ name, at }).detail;
    } else this.open?.add(text);
  }

  /** Steps are counted as tests. */
  private summary(text: string): void {
    const count = (word: string): number => {
      const [, tests = 0, steps = 0] = new RegExp(`(\\d+) ${word}(?: \\((\\d+) steps?\\))?`).exec(text) ?? [];
      return Number(tests) + Number(steps);
    };
    this.found.count({
      passed: count('passed'),
      failed: count('failed'),
      skipped: count('ignored') + count('filtered out'),
    });
    [this.section, this.open, this.file] = ['results', undefined, undefined];
    this.files.clear();
  }
}
