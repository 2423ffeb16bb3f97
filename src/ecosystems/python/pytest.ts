import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import type { Folder } from '../folder';
import type { Places } from '../places';
import { TESTS, TEST_FILES, byLine, narrowing } from '../shared/calls';
import { valueAt } from '../shared/data-files';
import { asMessage, tally } from '../shared/text';
import type { LineReader, Tool, UsualArguments } from '../tool';
import { toolTable } from './pyproject';
import { pytestReport } from './pytest-report';
import { pythonError } from './unittest';

const BANNER = /^=+ (.+) =+$/;
const SUMMARY =
  /^(?:=+ )?(no tests ran|\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|subtests)\b.*?) in [\d.]+(?:s| seconds)(?: \(.*\))?(?: =+)?$/;
const HEADING = /^_+ (?!_ )(?:(ERROR) (?:at \w+ of |(collecting) ))?(.+) _+$/;
const OUTCOME = '(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)';
const VERBOSE = new RegExp(String.raw`^(\S.*?\.py)::(.+?)(?: <- \S+)? ${OUTCOME}\b`);
const LISTED = new RegExp(
  String.raw`^(?:\[gw\d+\] \[ *\d+%\] )?${OUTCOME} (\S.*?\.(?:py|rst|txt|md))(?:::([^\s[]+(?:\[.*?\])?))?(?: - (.*))?$`,
);
const NO_CONFTEST = /^(?:ImportError|ConftestImportFailure) while loading conftest '(.+)'\.$/;
const LONGEST_MESSAGE_LINES = 25;

const SYNTAX = {
  takesValue: options(
    '-k -m -p -c -o -n -W --tb --maxfail --ignore --deselect --rootdir --junit-?xml --cov --cov-* --ds --color',
  ),
  switches: options('-[qvxsl]+ -r[a-zA-Z]+ --quiet --verbose --strict-* --doctest-modules --no-*'),
};
const CONFIGS = ['pytest.ini', 'setup.cfg', 'tox.ini'];
/** The setting's value goes on until a line starts another setting or a section. */
const ADDOPTS = /^[ \t]*addopts\s*=.*(\n(?![\w[]).*)*/gm;

export const pytest: Tool = {
  name: 'pytest',
  usualArguments,
  kindOf: byLine({ test: /^py\.?test / }),
  takesTestFiles: TEST_FILES,
  wakesOn: /^(?:=+ |FAILED |ERROR |no tests ran|\d+ \w+.* in \d|\w+ while loading conftest)|\.py::/,
  read: (found) => new PytestReader(found),
  report: pytestReport,
  message: pythonError,
  place,
  focus(failures, files) {
    // Parameters are left off: an id that is printed with escapes or an address does not select its test.
    const ids = failures.map(({ kind, name }, index) => {
      const file = files[index];
      return file?.endsWith('.py') && kind === 'test' ? `${file}::${name.replace(/\[.*/s, '')}` : undefined;
    });
    return ids.every((id) => id !== undefined) ? ids : undefined;
  },
  narrow: narrowing(/^py\.?test$/, SYNTAX, async ({ options }, folder) => {
    // `--no-cov` is an error without pytest-cov, which a `--cov` elsewhere, as in a tox command, does not vouch for.
    const added = await addedOptions(folder);
    const measured = [...options, ...added].some((text) => /^[^#;\n]*--cov\b/m.test(text));
    return [...options, measured && '--no-cov', TESTS];
  }),
  // It says when it stops, whatever made it.
  stopped: /^!+ .+ !+$/,
  buildsNothing: true,
};

async function addedOptions(folder: Folder): Promise<string[]> {
  const table = await toolTable(folder, 'pytest');
  const inToml = [valueAt(table, 'addopts'), valueAt(table, 'ini_options', 'addopts')].flat();
  return [...inToml.filter((it) => typeof it === 'string'), ...((await folder.text(...CONFIGS)).match(ADDOPTS) ?? [])];
}

type Failed = SeenTest & { detail: Block };

class PytestReader implements LineReader {
  private base?: string;
  private section = '';
  private open?: { test: Failed; errors: string[]; isCaptured: boolean };
  /** Tracebacks come first, headed without a file; the short summary names the files in the same order. */
  private readonly unplaced = new Map<string, Failed[]>();
  private readonly named = new Set<string>();
  private failedFiles = new Map<string, string[]>();
  private uncollected = 0;

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    let match: RegExpExecArray | null;
    const inTracebacks = this.section === 'FAILURES' || this.section === 'ERRORS';
    if ((match = SUMMARY.exec(text))) this.summary(match[1] ?? '');
    else if ((match = BANNER.exec(text))) [this.section, this.open] = [match[1] ?? '', undefined];
    else if (inTracebacks && (match = HEADING.exec(text)))
      this.heading(match[3] ?? '', match[1] ?? 'FAILED', !!match[2]);
    else if (this.open) this.detail(this.open, text);
    else if (text.startsWith('rootdir: ')) this.base = text.slice('rootdir: '.length).replace(/, \w+: .*/, '');
    else if ((match = LISTED.exec(text))) this.result(match[1] ?? '', match[2] ?? '', match[3], match[4]);
    else if (text.includes('.py::') && (match = VERBOSE.exec(text)))
      this.result(match[3] ?? '', match[1] ?? '', match[2]);
    else if ((match = NO_CONFTEST.exec(text))) this.start({ name: '', at: { file: match[1] ?? '' }, isLoad: true });
  }

  private heading(title: string, outcome: string, isLoad: boolean): void {
    if (isLoad) {
      this.uncollected++;
      this.named.add(`${title}::undefined`);
      this.start({ name: '', at: { file: title }, isLoad });
      return;
    }
    const name = title.startsWith('[doctest] ')
      ? title.slice('[doctest] '.length)
      : title.replace(/^[^[]+/, (it) => it.replaceAll('.', '::'));
    const file = this.failedFiles.get(name)?.shift();
    const key = `${outcome} ${name}`;
    this.unplaced.set(key, [...(this.unplaced.get(key) ?? []), this.start({ name, at: file ? { file } : undefined })]);
  }

  private start(told: Pick<SeenTest, 'name' | 'at' | 'isLoad'>): Failed {
    const test = this.found.failure({ ...told, base: this.base });
    this.open = { test, errors: [], isCaptured: false };
    return test;
  }

  private detail(open: NonNullable<PytestReader['open']>, text: string): void {
    open.isCaptured ||= /^-+ Captured /.test(text);
    if (/^(?:_ )+_?$|^-+ generated xml/.test(text)) return;
    open.test.detail.add(text);
    if (open.isCaptured) return;
    // Of chained exceptions, the last is the one that failed the test.
    if (/^(?:During handling of|The above exception was)/.test(text)) open.errors = [];
    if (!text.startsWith('E ') || open.errors.length >= LONGEST_MESSAGE_LINES) return;
    open.errors.push(text.slice(1));
    open.test.message = asMessage(open.errors);
  }

  private result(outcome: string, file: string, name: string | undefined, message?: string): void {
    const hasFailed = outcome === 'FAILED' || outcome === 'ERROR';
    if (hasFailed && this.section !== 'short test summary info') {
      if (name) this.failedFiles.set(name, [...(this.failedFiles.get(name) ?? []), file]);
      return;
    }
    const traced = name && this.unplaced.get(`${outcome} ${name}`)?.shift();
    if (traced) return void (traced.at = { file });
    if (this.named.has(`${file}::${name}`)) return;
    const test = { name: name ?? '', at: { file }, base: this.base };
    if (hasFailed) {
      if (!name) this.uncollected++;
      this.found.failure({ ...test, message, isLoad: !name });
    } else if (name) {
      if (this.named.size < 100_000) this.named.add(`${file}::${name}`);
      this.found.test({ ...test, status: outcome === 'PASSED' || outcome === 'XPASS' ? 'passed' : 'skipped' });
    }
  }

  private summary(text: string): void {
    this.found.count({
      passed: tally(text, 'passed|xpassed'),
      failed: tally(text, 'failed|errors?') - this.uncollected,
      skipped: tally(text, 'skipped|xfailed|deselected'),
    });
    [this.section, this.open, this.uncollected] = ['', undefined, 0];
    this.unplaced.clear();
    this.named.clear();
    this.failedFiles.clear();
  }
}

/** Without the short summary, a test's file is the outermost one in its traceback. */
async function place(tests: SeenTest[], places: Places): Promise<void> {
  for (const test of tests.filter(({ at }) => !at)) {
    test.file = (await places.frames(test.detail?.frames ?? [], test.origin, test.base))[0]?.file;
  }
}

async function usualArguments(folder: Folder): Promise<UsualArguments> {
  const settings = await folder.text('pyproject.toml', ...CONFIGS);
  const wordsOf = (key: string): string[] =>
    new RegExp(String.raw`^${key} *=(.*(?:\n[ \t].*)*)`, 'm')
      .exec(settings)?.[1]
      ?.replace(/#.*/g, '')
      .match(/[^\s"',[\]]+/g) ?? [];
  const added = wordsOf('addopts').filter((word) => word.startsWith('--'));
  const unvisited = wordsOf('norecursedirs').map((path) => `--ignore=${path}`);
  // CI may write `--ignore=docs` as two words.
  const options = [...added, ...unvisited].flatMap((word) =>
    word.startsWith('--ignore=') ? [word, word.replace('=', ' ')] : word,
  );
  const ignored = options.flatMap((word) => /^--ignore=(?:\.\/)?(.*?)\/?$/.exec(word)?.[1] ?? []);
  return {
    options,
    ignored,
    targets: wordsOf('testpaths'),
    finds: /^(?!\.)(?:.*\/)?(?:test_[^/]*|[^/]*_test|conftest)\.py$/,
  };
}
