// JUnit XML, and the naming of tests by class that Maven and Gradle share with it.
import type { Failure, TestCounts } from '../../events/checks';
import { messageOf } from '../../events/errors';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import type { Source } from '../tool';
import { asMessage, leadingMessage } from './text';

const SOURCE_EXTENSIONS = ['java', 'kt', 'py', 'scala', 'groovy'];
const LISTS = new Set(['testsuites', 'testsuite', 'testcase', 'failure', 'error', 'skipped']);
const DEEPEST = 1000;

export const junit: Source = { name: 'junit', place: placeByClass };

interface Element {
  name?: string;
  classname?: string;
  file?: string;
  message?: string;
  '#text'?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Element[];
  error?: Element[];
  skipped?: Element[];
  status?: string;
  'system-out'?: Element;
}

interface Report {
  hasFailures: boolean;
  tell(found: Findings): void;
}

/**
 * Undefined for XML of another kind, as runners write beside their reports. A `problem` completes "The report …".
 * `clean` is applied to all text that is kept.
 */
export async function parseReport(
  xml: string,
  clean: (text: string) => string,
): Promise<Report | { problem: string } | undefined> {
  const document = await parseXml(xml);
  if ('problem' in document) return document;
  if (!document.testsuites && !document.testsuite) return undefined;

  const cases = casesIn(document, []);
  const text = (value = ''): string => clean(unescaped(value));
  return {
    hasFailures: cases.some(({ element }) => statusOf(element) === 'failed'),
    tell(found) {
      const counts = { passed: 0, failed: 0, skipped: 0 };
      for (const { element, suites } of cases) {
        const status = statusOf(element);
        // node:test calls every class "test", and tells tests apart by nesting.
        const hasClass = element.classname && element.classname !== 'test';
        const name = text(hasClass ? element.name : [...suites, element.name].join(' > '));
        const test = {
          name,
          group: hasClass ? text(element.classname) : undefined,
          at: element.file ? { file: text(element.file) } : undefined,
        };
        const isWholeFile = !hasClass && /^(?:\/|[a-z]:\\).*\.[cm]?[jt]s$/i.test(name);
        if (!isWholeFile) counts[status]++;
        if (status !== 'failed') {
          if (!isWholeFile) found.test({ ...test, status });
          continue;
        }
        const problem = element.failure?.[0] ?? element.error?.[0];
        const lines = text(problem?.['#text'])
          .split('\n')
          .map((line) => line.trimEnd());
        const message = asMessage(text(problem?.message).split(/\r?\n/)) || leadingMessage(lines);
        const failure = isWholeFile ? { name: '', at: { file: name }, isLoad: true } : test;
        found.failure({ ...failure, message }).detail.addAll(lines);
      }
      found.count(counts);
    },
  };
}

export interface Case {
  name: string;
  className: string;
  file?: string;
  /** The names of the suites around it, outermost first. */
  suites: string[];
  status: keyof TestCounts;
  /** Of its failure. */
  message: string;
  lines: string[];
  /** Why it was skipped, and all that it printed. */
  excuse: string;
  output: string;
}

/** For a runner that names its tests in its own way. Undefined unless `xml` is a whole report. */
export async function readCases(xml: string, clean: (text: string) => string): Promise<Case[] | undefined> {
  const document = await parseXml(xml);
  if ('problem' in document || (!document.testsuites && !document.testsuite)) return undefined;
  const text = (value = ''): string => value && clean(unescaped(value));
  return casesIn(document, []).map(({ element, suites }) => {
    const problem = element.failure?.[0] ?? element.error?.[0];
    return {
      name: text(element.name),
      className: text(element.classname),
      file: text(element.file) || undefined,
      suites: suites.map(text),
      status: statusOf(element),
      message: text(problem?.message),
      excuse: text(element.skipped?.[0]?.message),
      output: text(element['system-out']?.['#text']),
      lines: text(problem?.['#text'])
        .split('\n')
        .map((line) => line.trimEnd()),
    };
  });
}

async function parseXml(xml: string): Promise<Element | { problem: string }> {
  if (!xml.trim()) return { problem: 'is empty' };
  // Reports have no use for a DTD, and its entities can expand without end.
  const declared = /^(?:<\?[^>]*>|<!--(?:[^-]|-(?!-))*-->|\s)*<!DOCTYPE\s+([\w:-]*)/.exec(xml.slice(0, 10_000))?.[1];
  if (declared !== undefined) return LISTS.has(declared) ? { problem: 'has a DTD, which is not read' } : {};
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  const validity = XMLValidator.validate(xml);
  if (validity !== true) return { problem: `is cut short or is not valid XML (line ${validity.err.line})` };
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    processEntities: false,
    alwaysCreateTextNode: true,
    maxNestedTags: DEEPEST,
    stopNodes: ['*.system-out', '*.system-err'],
    // node:test repeats a failure in an attribute of the same name.
    transformAttributeName: (name) => (LISTS.has(name) ? `${name}-attribute` : name),
    isArray: (name) => LISTS.has(name),
  });
  try {
    return parser.parse(xml) as Element;
  } catch (error) {
    const isTooDeep = /nested/i.test(messageOf(error));
    return { problem: isTooDeep ? `is nested more than ${DEEPEST} levels deep` : 'is not valid XML' };
  }
}

function casesIn(parent: Element, suites: string[]): { element: Element; suites: string[] }[] {
  return [
    ...(parent.testcase ?? []).map((element) => ({ element, suites })),
    ...(parent.testsuites ?? []).flatMap((group) => casesIn(group, suites)),
    ...(parent.testsuite ?? []).flatMap((suite) => casesIn(suite, suite.name ? [...suites, suite.name] : suites)),
  ];
}

function statusOf({ failure, error, skipped, status }: Element): keyof TestCounts {
  if (skipped || status === 'disabled') return 'skipped';
  return failure || error ? 'failed' : 'passed';
}

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

function unescaped(text: string): string {
  return text.replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|(\w+));/gi, (whole, code?: string, name?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name ?? ''] ?? whole),
  );
}

/** A test's id starts with its module and class; its file is the one named after the class or a part of it. */
export async function placeByClass(tests: SeenTest[], places: Places): Promise<void> {
  for (const test of tests) {
    const { group, origin, at } = test;
    if (at && !group) continue;
    const folder = await places.folder(origin);
    test.owner = [folder !== '.' && folder, group].filter(Boolean).join('/') || '.';
    if (at || !group) continue;
    test.file = await places.once(`class ${folder} ${group}`, async () => {
      const parts = group.replace(/\$.*/, '').split('.');
      const stems = [parts, parts.slice(0, -1)].map((it) => it.join('/')).filter(Boolean);
      for (const path of [group, ...stems.flatMap((stem) => SOURCE_EXTENSIONS.map((it) => `${stem}.${it}`))]) {
        const file = await places.file(path, origin);
        if (file) return file;
      }
      return undefined;
    });
  }
}

/** The class and method of a JVM test. A display name stands for no method that could be selected. */
export function classAndMethod({ id, name, kind }: Failure): { className: string; method?: string } | undefined {
  const className = /(?:^|\/)([\w.$]+)::/.exec(id)?.[1];
  return kind === 'test' && className ? { className, method: /^([\w$]+)(?:$|[([{])/.exec(name)?.[1] } : undefined;
}
