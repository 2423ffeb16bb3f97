import type { ParsedOutput, SeenDiagnostic, SeenTest } from '../ecosystems/findings';
import { innermostFirst } from '../ecosystems/frames';
import type { Places } from '../ecosystems/places';
import { asMessage, dedent, leadingMessage } from '../ecosystems/shared/text';
import type { Source } from '../ecosystems/tool';
import type { CheckKind, Failure } from '../events/checks';
import { groupBy } from '../events/group-by';
import type { TestCase } from './result';

const FAILURES_WITH_DETAIL = 200;
const MOST_FRAMES = 12;

interface Settled {
  cases: TestCase[];
  failures: Failure[];
}

/** Gives the tests that were seen their files and ids, and makes failures of those that failed. */
export async function settleTests(results: Pick<ParsedOutput, 'tests' | 'tools'>, places: Places): Promise<Settled> {
  for (const tool of results.tools) {
    await tool.place?.(
      results.tests.filter((test) => test.tool === tool),
      places,
    );
  }
  const cases: TestCase[] = [];
  const failures: Failure[] = [];
  for (const test of results.tests.filter(({ tool }) => results.tools.has(tool))) {
    const file = test.file ?? (test.at && (await places.file(test.at.file, test.origin, test.base)));
    const owner = test.owner ?? file ?? test.at?.file ?? test.group;
    const name = test.name || (owner ?? test.tool.name);
    const id = owner && owner !== '.' && test.name ? `${owner}::${name}` : name;
    if (!test.isLoad) cases.push({ id, status: test.status, ...(file && { file }) });
    if (!test.detail) continue;
    const failure = { id, kind: test.isLoad ? ('load' as const) : ('test' as const), name };
    failures.push({ ...failure, ...(await describe(test, file, places, failures.length < FAILURES_WITH_DETAIL)) });
  }
  return { cases, failures };
}

async function describe(
  { detail, tool, at, origin, base, message }: SeenTest,
  file: string | undefined,
  places: Places,
  withDetail: boolean,
): Promise<Omit<Failure, 'id' | 'kind' | 'name'>> {
  const lines = detail?.lines ?? [];
  const frames = innermostFirst(await places.frames(detail?.frames ?? [], origin, base));
  const where = file ? (frames.find((frame) => frame.file === file) ?? { ...at, file }) : frames[0];
  return {
    message: message || (tool.message ?? leadingMessage)(lines) || asMessage(lines) || 'Failed with no message.',
    ...where,
    ...(withDetail && lines.some(Boolean) && { detail: dedent(lines) }),
    ...(frames.length && { frames: frames.slice(0, MOST_FRAMES) }),
  };
}

export async function settleDiagnostics(seen: SeenDiagnostic[], kind: CheckKind, places: Places): Promise<Failure[]> {
  const failures: Failure[] = [];
  for (const { at, origin, base, rule, message, detail, isGuess, stopsBuild } of seen) {
    const file = await places.file(at.file, origin, base);
    if (!file && isGuess) continue;
    const path = file ?? at.file;
    failures.push({
      id: [path, rule, message.replace(/\b(lines?|column) \d+/g, '$1')].filter(Boolean).join('::'),
      kind: stopsBuild && kind === 'test' ? 'load' : 'diagnostic',
      name: rule ?? path,
      message,
      ...(rule && { rule }),
      ...(file && { ...at, file }),
      ...(detail && failures.length < FAILURES_WITH_DETAIL && { detail: dedent(detail.lines) }),
    });
  }
  return failures;
}

/**
 * Puts the reports' tests in place of those that the output named, and settles them. A report says which tests there
 * were; the output tells a failure better, and a report that its summary contradicts is not believed.
 */
export async function settleWithReports(
  printed: ParsedOutput,
  reported: ParsedOutput,
  places: Places,
): Promise<Settled> {
  const believed = new Set<Source>();
  for (const [tool, counts] of reported.countsByTool) {
    const said = printed.countsByTool.get(tool) ?? counts;
    // A summary may count a test as passed whose subtest or teardown failed.
    if (counts.passed > said.passed || counts.passed + counts.failed < said.passed) continue;
    believed.add(tool);
    printed.tools.add(tool);
    printed.countsByTool.set(tool, { ...said, passed: counts.passed });
  }
  const others = await settleTests(
    { tests: printed.tests, tools: new Set([...printed.tools].filter((it) => !believed.has(it))) },
    places,
  );
  const shown = await settleTests({ tests: printed.tests.filter(({ detail }) => detail), tools: believed }, places);
  const listed = await settleTests({ tests: reported.tests, tools: believed }, places);
  return {
    cases: [...others.cases, ...listed.cases],
    failures: [...others.failures, ...bestTold(listed, shown.failures)],
  };
}

/** No failure is lost for being in only one of the two. */
function bestTold({ cases, failures: listed }: Settled, shown: Failure[]): Failure[] {
  const ofKind = (failures: Failure[], kind: Failure['kind']): Failure[] => failures.filter((it) => it.kind === kind);
  const listedById = groupBy(ofKind(listed, 'test'), ({ id }) => id);
  // The output may name a test once for each of its subtests.
  const ownerOf = ({ id }: Failure): string => (listedById.has(id) ? id : id.replace(/ [[(].*/s, ''));
  const shownById = groupBy(ofKind(shown, 'test'), ownerOf);
  const tests = [...listedById].flatMap(([id, own]) => {
    const printed = shownById.get(id);
    return printed && (printed[0]?.detail || !own[0]?.detail) ? printed : own;
  });
  // In a file that the report has failures for, one that matches none is one of those under another name.
  const failingFiles = new Set(cases.flatMap(({ file, status }) => (status === 'failed' ? [file] : [])));
  const isCovered = ({ file }: Failure): boolean => (file ? failingFiles.has(file) : failingFiles.size > 0);
  const others = ofKind(shown, 'test').filter((it) => !listedById.has(ownerOf(it)) && !isCovered(it));
  const [shownLoads, listedLoads] = [ofKind(shown, 'load'), ofKind(listed, 'load')];
  const loads = shownLoads.some(({ detail }) => detail) || !listedLoads.length ? shownLoads : listedLoads;
  const all = [...loads, ...tests, ...others];
  // The output's order is the one in which a person saw them.
  const order = new Map(shown.map((failure, index) => [failure, index]));
  return all.sort((a, b) => (order.get(a) ?? shown.length) - (order.get(b) ?? shown.length));
}
