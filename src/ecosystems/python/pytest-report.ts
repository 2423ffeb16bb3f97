// pytest's JUnit XML. It is asked for through a variable, since tests may parse `sys.argv`.
import { quote } from '../../shell/shell';
import { type Case, readCases } from '../shared/junit';
import { asMessage } from '../shared/text';
import type { Report } from '../tool';

/** Its own report would give way to ours, and without the plug-in the option is an error. */
const HAS_OWN = /junit-?xml|junit-prefix/;
const LONGEST_MESSAGE_LINES = 25;

export const pytestReport: Report = {
  async ask({ args }, file, settings) {
    if (HAS_OWN.test(`${args.join(' ')}\n${await settings()}`)) return undefined;
    // Only the older family names each test's file. The variable is split as sh would, on Windows too.
    return { env: { PYTEST_ADDOPTS: `--junitxml=${quote(file, 'sh')} -o junit_family=xunit1` } };
  },
  async read(xml, found, clean) {
    const cases = await readCases(xml, clean);
    if (!cases) return;
    const counts = { passed: 0, failed: 0, skipped: 0 };
    // A test that is tried again is listed each time, and an interrupted one has no name.
    const last = new Map(cases.filter(({ name }) => name).map((one) => [`${one.className} ${one.name}`, one]));
    for (const one of last.values()) {
      const { status, lines } = one;
      const isLoad = !one.className && !!one.file && one.name === dotted(one.file);
      const test = isLoad ? { name: '', at: { file: one.file ?? '' }, isLoad } : identify(one);
      if (status !== 'failed' || !isLoad) counts[status]++;
      if (status === 'failed') found.failure({ ...test, message: messageOf(one) }).detail.addAll(lines);
      else if (!isLoad) found.test({ ...test, status });
    }
    found.count(counts);
  },
};

const dotted = (file: string): string => file.replace(/\.py$/, '').replace(/[\\/]/g, '.');

/** The class name is the module's and the classes', joined by dots. `file` is where the function was defined. */
function identify({ name, className, file }: Case): { name: string; at: { file: string } } {
  const parts = className.split('.');
  const isOwnFile = file && `${className}.`.startsWith(`${dotted(file)}.`);
  const length = isOwnFile ? dotted(file).split('.').length : parts.findLastIndex((part) => !/^_*[A-Z]/.test(part)) + 1;
  return {
    name: [...parts.slice(length), name].join('::'),
    at: { file: isOwnFile ? file : `${parts.slice(0, length).join('/')}.py` },
  };
}

/** Of chained exceptions, the last is the one that failed the test. */
function messageOf({ lines, message }: Case): string {
  const start = lines.findLastIndex((line) => /^(?:During handling of|The above exception was)/.test(line));
  const errors = lines.slice(start + 1).flatMap((line) => (line.startsWith('E ') ? line.slice(1) : []));
  return asMessage((errors.length ? errors : message.split('\n')).slice(0, LONGEST_MESSAGE_LINES));
}
