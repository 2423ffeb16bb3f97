import type { ParsedOutput, SeenDiagnostic, SeenTest } from '../ecosystems/findings';
import { innermostFirst } from '../ecosystems/frames';
import type { Places } from '../ecosystems/places';
import { asMessage, dedent, leadingMessage } from '../ecosystems/shared/text';
import type { CheckKind, Failure } from '../events/checks';
import type { TestCase } from './result';

const FAILURES_WITH_DETAIL = 200;
const MOST_FRAMES = 12;

/** Gives the tests that were seen their files and ids, and makes failures of those that failed. */
export async function settleTests(
  results: ParsedOutput,
  places: Places,
): Promise<{ cases: TestCase[]; failures: Failure[] }> {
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
