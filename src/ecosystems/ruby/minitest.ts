// Minitest, and Rails' reporter for it. Passing tests are named only with -v.
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Call } from '../call';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import { TESTS, byLine, narrowing } from '../shared/calls';
import { filesOfTests } from '../shared/focus-files';
import { isUnder } from '../shared/paths';
import { asMessage, locationOf, tally } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { TEST_TASK } from './rake';

const SUMMARY = /^(\d+) (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips/;
const STARTED = /^(\S.*?#test_.*?) = /;
const RESULT = /(?:^|= )\d+\.\d+ s = ([.SFE])$/;
const HEADING = /^(?: *\d+\) )?(Failure|Error|Skipped):$/;
const TITLE = /^(\S.*?#.+?)(?: \[([^[]+):(\d+)\])?:$/;
const ENDS_FAILURE = /^(?:(?:bin\/)?rails test \S+:\d+$|Finished in \d)/;
export const TEST_FILE = /(?:^|\/)(?:(?:test|spec)_(?!helper)[^/]*|[^/]*_(?:test|spec))\.rb$/;
const MOST_FILES_READ = 5000;

const RAILS = { takesValue: options('-[es] --environment --seed'), switches: options('-[vbdw] --verbose --backtrace') };
const narrowRails = narrowing(/^rails$/, RAILS, ({ options, targets }) =>
  targets[0] === 'test' ? ['test', ...options, TESTS] : undefined,
);

const byName = byLine({ test: /^(?:minitest|(?:ruby bin\/)?rails (?:t|test(?::(?!prepare|db)\w+)?)) / });
const runsTestFiles = ({ program, script = '', args }: Call): boolean =>
  program === 'ruby' && (TEST_FILE.test(script) || (args.includes('-Itest') && args.includes('-e')));

export const focusOnFiles: Tool['focus'] = (failures, files, template) => {
  const own = filesOfTests(failures, files, template);
  if (!own || !template.includes(`TEST=${TESTS}`)) return own;
  // Rake takes one glob.
  return own.some((file) => /[,{}[\]*?]/.test(file)) ? undefined : [`{${[...new Set(own)].join(',')}}`];
};

export const minitest: Tool = {
  name: 'minitest',
  kindOf: (call) => (runsTestFiles(call) || call.program === TEST_TASK ? 'test' : byName(call)),
  // Each of a Rakefile's test tasks has its own files.
  extras: ({ program, args }) => (program === TEST_TASK ? args.filter((name) => name !== 'test') : []),
  wakesOn: /^(?:# Running:$|\d+ (?:runs|tests), \d+ assertions)/,
  read: (found) => new MinitestReader(found),
  place: placeByClass,
  message: (lines) => asMessage(lines.filter((line) => !/^\s+\S+:\d+:in /.test(line))),
  focus: focusOnFiles,
  narrow: narrowRails,
  alwaysCounts: true,
  goesOn: () => true,
  bail: { program: /^rails$/, option: /^-f$/ },
};

/** A spec's examples are numbered, and the numbers shift when one is added. */
const nameOf = (title: string): string => title.replace(/#test_\d{4}_/, '#');

class MinitestReader implements LineReader {
  /** What a test prints comes between its name and its result. */
  private running?: string;
  private heading?: string;
  private open?: Block;

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    const { heading } = this;
    this.heading = HEADING.exec(text)?.[1];
    const title = heading && TITLE.exec(text);
    const summary = SUMMARY.exec(text);
    const started = STARTED.exec(text)?.[1];
    if (this.heading || summary || started || ENDS_FAILURE.test(text)) this.open = undefined;

    if (title) this.failure(heading, title);
    else if (summary) this.summary(Number(summary[1]), text);
    else if (this.open) this.open.add(text);
    else this.result(started ?? this.running, RESULT.exec(text)?.[1]);
  }

  private result(title: string | undefined, sign: string | undefined): void {
    this.running = sign ? undefined : title;
    if (title && (sign === '.' || sign === 'S'))
      this.found.test({ name: nameOf(title), status: sign === '.' ? 'passed' : 'skipped' });
  }

  private failure(heading: string, [, title = '', file, line]: RegExpExecArray): void {
    if (heading === 'Skipped') return;
    this.open = this.found.failure({ name: nameOf(title) }).detail;
    if (file) this.open.frames.push(locationOf(file, line));
  }

  private summary(all: number, text: string): void {
    const [failed, skipped] = [tally(text, 'failures|errors'), tally(text, 'skips')];
    this.found.count({ passed: all - failed - skipped, failed, skipped });
  }
}

/** No file is printed for a test, and an assertion may fail in a helper, so its class is looked up. */
export async function placeByClass(tests: SeenTest[], places: Places): Promise<void> {
  if (!tests.length) return;
  const files = (await places.ownFiles()).filter((path) => TEST_FILE.test(path) && isUnder(path, places.check.cwd));
  const declaring = new Map<string, Set<string>>();
  await places.readEach(files.slice(0, MOST_FILES_READ), (text, path) => {
    const suites = /^\s*class +([\w:]+) *<|^(?: {2})?describe[ (]+(?:([\w:]+)|["'](.+?)["'])/gm;
    for (const [, ...names] of text.matchAll(suites)) {
      const name = names.find(Boolean) ?? '';
      declaring.set(name, (declaring.get(name) ?? new Set()).add(path));
    }
  });
  for (const test of tests) {
    const parts = test.name.replace(/(?<!::)#.*/s, '').split('::');
    // Modules come before a class's name, and nested groups after it.
    const names = parts.flatMap((_, from) => parts.map((_, cut) => parts.slice(from, parts.length - cut).join('::')));
    const own = [...(declaring.get(names.find((name) => declaring.has(name)) ?? '') ?? [])];
    const frames = await places.frames(test.detail?.frames ?? [], test.origin);
    test.file = own.length === 1 ? own[0] : frames.findLast(({ file }) => TEST_FILE.test(file))?.file;
    test.owner = places.check.cwd;
  }
}
