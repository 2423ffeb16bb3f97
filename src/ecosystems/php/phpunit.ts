// PHPUnit's console names only the tests that fail; its JUnit report names them all.
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import { TESTS, byLine, narrowing } from '../shared/calls';
import { readCases } from '../shared/junit';
import { likeliest } from '../shared/mentions';
import { asMessage } from '../shared/text';
import type { LineReader, Report, Tool } from '../tool';

const SECTION = /^(?:There (?:was|were) \d+ (.+?)s?|\d+ tests? triggered .+):$/;
const HEADING = /^(\d+)\) (\S.*)$/;
const TEST = /^([\w\\]+)::(\w+)(?: with data set (#\d+|".*?")(?= \(|$)|#(\d+)|@(.*?)(?= with data \(|$))?/;
const SUMMARY = /^(?:OK \((\d+) tests?, \d+ assertions?\)|Tests: (\d+), Assertions: \d+.*\.|No tests executed!)$/;
const ENDS_LIST = /^(?:--|FAILURES!|ERRORS!|WARNINGS!|OK, but .*)$/;

const TAKES_VALUE =
  options(`-[cd] --configuration --bootstrap --(exclude-)?(testsuite|group|filter) --log-* --coverage-*
  --order-by --cache-* --printer --columns --test-suffix --include-path`);
export const SYNTAX = {
  takesValue: TAKES_VALUE,
  switches: options(
    '-v --verbose --debug --colors --testdox --no-* --do-not-* --fail-on-* --display-* --strict-* --parallel',
  ),
};

/** PHPUnit 9 logs a risky test as an error, though it passes. */
const RISKY = /<error type="PHPUnit\\Framework\\(?:RiskyTest|Output|\w*Cover\w*)\w*"[^]*?<\/error>/g;

const report: Report = {
  async ask({ program, args }, file, settings) {
    // Its own report would give way to ours.
    const hasOwn = /junit/i.test(`${args.join(' ')}\n${await settings()}`);
    return hasOwn || !program.includes('phpunit') ? undefined : { args: ['--log-junit', file] };
  },
  async read(xml, found, clean) {
    const cases = await readCases(xml.replace(RISKY, ''), clean);
    if (!cases) return;
    const counts = { passed: 0, failed: 0, skipped: 0 };
    for (const { className, name, status, lines } of cases) {
      const test = testNamed(`${className.replaceAll('.', '\\')}::${name}`) ?? { name };
      counts[status]++;
      // The first line repeats the test's name.
      if (status === 'failed') found.failure(test).detail.addAll(lines.slice(1));
      else found.test({ ...test, status });
    }
    found.count(counts);
  },
};

export const phpunit: Tool = {
  name: 'phpunit',
  kindOf: byLine({
    test: /^(?:(?:simple-)?phpunit(?:\.phar)?|paratest|php (?:\S+ )*?\S*phpunit(?:\.phar)?) (?!install )/,
  }),
  async usualArguments(folder) {
    const settings = await folder.text((await folder.find('phpunit.xml', 'phpunit.dist.xml')) ?? 'phpunit.xml.dist');
    const all = settings.match(/(?<=<testsuite name=")[^"]+/g) ?? [];
    const suites = /defaultTestSuite="([^"]*)/.exec(settings)?.[1]?.split(',') ?? all;
    return { options: suites.flatMap((name) => [`--testsuite ${name}`, `--testsuite=${name}`]), targets: [] };
  },
  takesTestFiles: { except: TAKES_VALUE },
  wakesOn: /^(?:PHPUnit \d|There (?:was|were) \d+ |OK \(\d+ test|Tests: \d+, Assertions)/,
  read: (found) => new PhpUnitReader(found),
  report,
  place: placeByClass,
  message: (lines) => asMessage(lines.filter((line) => !/^(?:\/|\w:\\|phpvfs).*:\d+$/.test(line))),
  // Before version 10 it takes only one path, so tests are picked by name.
  focus(failures) {
    const names = failures.map(({ id, kind }) =>
      kind === 'test' ? /(\w+::\w+)(?: with data set .*)?$/.exec(id)?.[1] : undefined,
    );
    return names.includes(undefined) ? undefined : [`/\\b(?:${[...new Set(names)].join('|')})\\b/`];
  },
  narrow: narrowing(/^(?:simple-)?phpunit$/, SYNTAX, ({ options, targets }) =>
    options.some((word) => word.startsWith('--filter')) ? undefined : [...options, ...targets, '--filter', TESTS],
  ),
  alwaysCounts: true,
  bail: { program: /phpunit/, option: /^--stop-on-/ },
};

/** The class and name of a test, the same in every version's way of writing a data set. */
function testNamed(title: string): Pick<SeenTest, 'name' | 'group'> | undefined {
  const [, group, method, set, number, key] = TEST.exec(title) ?? [];
  const data = set ?? (number ? `#${number}` : key && `"${key}"`);
  return method ? { group, name: data ? `${method} with data set ${data}` : method } : undefined;
}

class PhpUnitReader implements LineReader {
  /** In a list of errors or failures, the number of the next. Other lists are of tests that did not fail. */
  private next?: number;
  private open?: Block;

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    const [section, heading, summary] = [SECTION, HEADING, SUMMARY].map((pattern) => pattern.exec(text));
    if (section || summary || ENDS_LIST.test(text)) this.open = undefined;
    if (section) this.next = /^(?:PHPUnit )?error$|^failure$/.test(section[1] ?? '') ? 1 : undefined;
    else if (summary) this.summary(Number(summary[1] ?? summary[2] ?? 0), text);
    else if (heading && Number(heading[1]) === this.next) this.failure(heading[2] ?? '');
    else this.open?.add(text);
  }

  private failure(title: string): void {
    this.next = (this.next ?? 0) + 1;
    const test = testNamed(title);
    // A class's set-up, or a data provider, stands for tests that did not run.
    const isLoad = !test || /^(?:setUpBefore|tearDownAfter)Class$/.test(test.name);
    this.open = this.found.failure({ ...(test ?? { name: title }), isLoad }).detail;
  }

  private summary(all: number, text: string): void {
    const sum = (...words: string[]): number =>
      words.reduce((total, word) => total + Number(new RegExp(`, ${word}: (\\d+)`).exec(text)?.[1] ?? 0), 0);
    const [failed, skipped] = [sum('Errors', 'Failures'), sum('Skipped', 'Incomplete')];
    this.found.count({ passed: all - failed - skipped, failed, skipped });
    this.next = undefined;
  }
}

/** A test's id starts with its class, and its file is named after that. */
export async function placeByClass(tests: SeenTest[], places: Places): Promise<void> {
  for (const test of tests) {
    const { group } = test;
    if (!group) continue;
    test.owner = group;
    test.file = await places.once(`php class ${group}`, async () => {
      const parts = group.split('\\');
      const files = await places.endingWith(`${parts.pop()}.php`);
      return likeliest(files, `${places.check.cwd}/composer.json`, [parts.join('\\')]);
    });
  }
}
