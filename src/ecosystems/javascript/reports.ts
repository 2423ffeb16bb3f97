// The JSON report of Jest, which Vitest writes too, the JUnit XML of node:test, and Mocha's list.
import { valuesOf } from '../../shell/words';
import { readCases } from '../shared/junit';
import type { Report } from '../tool';
import { namesFile } from './test-files';

interface FileResult {
  name: string;
  status: string;
  message?: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string; failureMessages?: string[] | null }[];
}

const REPORTERS = /\breporters["']?\s*:\s*((?:\[(?:\s*["'][^"'\n]+["']\s*,?)*\s*\])|["'][^"'\n]+["'])\s*[,}\n]/;

const readJson: Report['read'] = (json, found, clean) => {
  const files = filesIn(json);
  if (!files) return;
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { name: file, status: ofFile, message, assertionResults } of files) {
    const at = { file: clean(file) };
    for (const { ancestorTitles, title, status: said, failureMessages } of assertionResults) {
      const name = clean([...ancestorTitles.filter(Boolean), title].join(' > '));
      const status = said === 'passed' || said === 'failed' ? said : 'skipped';
      counts[status]++;
      if (status !== 'failed') found.test({ name, at, status });
      else found.failure({ name, at }).detail.addAll(clean([failureMessages].flat().join('\n')).split('\n'));
    }
    if (ofFile !== 'failed' || assertionResults.some(({ status }) => status === 'failed')) continue;
    const lines = clean(String(message ?? '')).split('\n');
    found.failure({ name: '', at, isLoad: true }).detail.addAll(lines.filter((line) => !line.includes('● Test suite')));
  }
  found.count(counts);
};

/** Undefined for a report that is cut short, or that a results processor has given another shape. */
function filesIn(json: string): FileResult[] | undefined {
  try {
    const { testResults } = JSON.parse(json) as { testResults: FileResult[] };
    const isWhole = testResults.every(
      ({ name, assertionResults }) =>
        typeof name === 'string' && assertionResults.every(({ ancestorTitles }) => Array.isArray(ancestorTitles)),
    );
    return isWhole ? testResults : undefined;
  } catch {
    return undefined;
  }
}

export const jestReport: Report = {
  ask: ({ args }, file) =>
    args.some((word) => /^--(?:json|output-?file)/i.test(word))
      ? undefined
      : { args: ['--json', `--outputFile=${file}`] },
  read: readJson,
};

export const vitestReport: Report = {
  async ask({ args }, file, settings) {
    const text = await settings();
    if (/output-?file/i.test(`${args.join(' ')} ${text}`)) return undefined;
    // A reporter on the command line displaces those of the config, so they are named again.
    const given = valuesOf(args, /^--reporter$/);
    const kept = given.length ? [] : configuredReporters(text);
    if (!kept || [...given, ...kept].some((name) => /^(?:json|blob)$/.test(name))) return undefined;
    return { args: [...[...kept, 'json'].map((name) => `--reporter=${name}`), `--outputFile.json=${file}`] };
  },
  read: readJson,
};

/** Undefined unless the config has one plain list of names, or none. */
function configuredReporters(settings: string): string[] | undefined {
  // `reporter`, in the singular, is coverage's.
  const mentions = settings.match(/\breporters\b/g) ?? [];
  if (!mentions.length) return ['default'];
  const list = REPORTERS.exec(settings)?.[1];
  return mentions.length === 1 && list ? (list.match(/[^\s"'[\],][^"']*/g) ?? undefined) : undefined;
}

/** Mocha takes one reporter, the last that is named, so the one that lists every test displaces the project's. */
export const mochaListing: Report = {
  async ask({ args }, _file, settings, isLast) {
    const configured = /\breporter["']?(?:\s*[:=]\s*|\s+)["']?([\w@./][^\s"',}]*)|(?:^|\s)-R\s+(\S+)/.exec(
      await settings(),
    );
    const reporter = valuesOf(args, /^(?:-R|--reporter)$/).at(-1) ?? configured?.[1] ?? configured?.[2] ?? 'spec';
    // A later command may want the file that the project's reporter writes.
    return /^(?:spec|tap)$/.test(reporter) || !isLast ? undefined : { args: ['--reporter=spec'] };
  },
};

/** In a terminal, node-tap prints a summary of its own in place of TAP. */
export const tapListing: Report = {
  ask: ({ program, args }, _file, _settings, isLast) =>
    program === 'tap' && isLast && !args.some((word) => /^(?:--reporter-file|-f$)/.test(word))
      ? { args: ['--reporter=tap'] }
      : undefined,
};

export const nodeTestReport: Report = {
  async ask({ args }, file, settings) {
    const reporters = valuesOf(args, /^--test-reporter$/);
    const destinations = valuesOf(args, /^--test-reporter-destination$/);
    // Its spec and TAP reporters name every test, and tell more of a failure.
    const isReadable = reporters.some(
      (name, index) => /^(?:spec|tap)$/.test(name) && /^std/.test(destinations[index] ?? 'stdout'),
    );
    if (!reporters.length || isReadable || (await settings()).includes('--test-reporter')) return undefined;
    // Reporters and destinations are paired in order, and a lone reporter needs none until there is a second.
    const own = ['--test-reporter=junit', `--test-reporter-destination=${file}`];
    const before = args.slice(0, args.indexOf('--test'));
    if (before.some((word) => word.startsWith('--test-reporter'))) return undefined;
    return { args: destinations.length ? own : [...own, '--test-reporter-destination=stdout'], after: '--test' };
  },
  async read(xml, found, clean) {
    const cases = await readCases(xml, clean);
    if (!cases) return;
    const counts = { passed: 0, failed: 0, skipped: 0 };
    for (const { name, suites, status, message, lines } of cases) {
      const titles = [...suites, name].filter((title, index) => index || !namesFile(title, found.command));
      const test = titles.length
        ? { name: titles.join(' > '), titles }
        : { name: '', at: { file: name }, isLoad: true };
      if (titles.length) counts[status]++;
      if (status === 'failed') found.failure({ ...test, message }).detail.addAll(lines);
      else if (titles.length) found.test({ ...test, status });
    }
    found.count(counts);
  },
};
