// Failures as the model reads them: each cause once, and of the raw output only what adds something.
import type { Failure, SourceLocation } from '../events/checks';
import { listOf, plural } from '../events/wording';
import { frame } from './frame';
import { LIMITS } from './limits';
import type { FailingCheck } from './situation';
import { clipLine, clipMiddle, linesOf, sizeOf, takeWithin } from './text';

const LAST_LINES = 5;
const OTHER_OUTPUT_BYTES = 1_200;
const FOREIGN_FRAME =
  /^\s*at .*(\bnode:|node_modules|<anonymous>\)?$|\((native|index \d+)\))|^\s*at (org\.junit|java\.base)/;
const COMPARED = /^\s*(E |[-+] |(expected|actual|received|left|right|got|want)\b)/i;
const PASSING = /^\s*([✔✓√▶﹣] |ok\b|PASS\b|--- PASS|=== (RUN|PAUSE|CONT)|# )|\bPASSED\b|\.\.\. ok$/;
const ROUTINE =
  /^\s*(ℹ|> |[✖✗×] |\[.*(cut|left out|omitted).*\]$|(platform|rootdir:|plugins:|collected|configfile:|cachedir:|TAP version) )|^\W*$|^[=_-]{3,} .* [=_-]{3,}$|\[ *\d+%\]$/;

export function describeFailures(failing: readonly FailingCheck[]): string[] {
  const share = LIMITS.failureBytes / failing.length;
  return failing.map((check) => {
    const { name, command, cwd, status } = check;
    return frame('check', { name, command, cwd: cwd === '.' ? undefined : cwd, status }, bodyOf(check, share));
  });
}

/** Failures with one cause, in the order first seen. */
export function groupFailures(failures: readonly Failure[]): [Failure, ...Failure[]][] {
  const groups = new Map<string, [Failure, ...Failure[]]>();
  for (const failure of failures) {
    const { kind, rule, message, frames, detail = '' } = failure;
    const origin = kind === 'diagnostic' ? rule : placeOf(frames?.[0] ?? failure);
    const compared = kind === 'diagnostic' ? [] : linesOf(detail).filter((line) => COMPARED.test(line));
    const key = JSON.stringify([kind, origin, message, compared]);
    if (!groups.get(key)?.push(failure)) groups.set(key, [failure]);
  }
  return [...groups.values()];
}

function bodyOf({ failures, excerpt }: FailingCheck, bytes: number): string {
  const parsed = failures.filter((failure) => failure.kind !== 'output');
  if (!parsed.length) {
    const output = excerpt ?? failures.map((failure) => failure.detail ?? failure.message).join('\n');
    return clipMiddle(collapseRepeats(linesOf(output)).join('\n'), bytes) || '(no output)';
  }
  const rest = excerpt === undefined ? '' : otherOutput(excerpt, parsed);
  const room = Math.max(bytes - sizeOf(rest), bytes / 2);
  const groups = groupFailures(parsed);
  const detailBytes = room / Math.min(groups.length + 0.5, 6);
  const full = takeWithin(
    groups.map((group) => describeGroup(group, detailBytes)),
    room * 0.85,
  );
  const brief = takeWithin(
    groups.slice(full.length).map(([first]) => clipLine(headline(first), 160)),
    room * 0.15,
  );
  const unnamed = groups.slice(full.length + brief.length).flat().length;
  return [...full, ...brief, unnamed ? `…and ${plural(unnamed, 'more failure')}.` : '', rest]
    .filter(Boolean)
    .join('\n');
}

function describeGroup([first, ...same]: [Failure, ...Failure[]], detailBytes: number): string {
  const isDiagnostic = first.kind === 'diagnostic';
  const lines = collapseRepeats(linesOf(first.detail ?? '').filter((line) => line.trim() && !FOREIGN_FRAME.test(line)));
  const said = new Set(lines.map((line) => line.trim()));
  const told = linesOf(first.message).every(
    (line) => !line.trim() || said.has(line.trim()) || first.detail?.includes(line),
  );
  const detail = isDiagnostic ? (lines.length > 1 ? lines : []) : [...(told ? [] : [first.message]), ...lines];
  const others = same.map((failure) => (isDiagnostic ? placeOf(failure) : clipLine(failure.name, 100)));
  return [
    clipLine(headline(first), 600),
    clipMiddle(detail.join('\n'), detailBytes),
    others.length ? `  The same ${isDiagnostic ? 'at' : 'in'}: ${listOf(others, isDiagnostic ? 12 : 5)}` : '',
  ]
    .filter(Boolean)
    .join('\n');
}

function headline(failure: Failure): string {
  const { kind, name, message, rule } = failure;
  const place = placeOf(failure);
  if (kind !== 'diagnostic') return `FAILED ${name}${place && ` (${place})`}`;
  return `${place && `${place}: `}${message}${rule && !message.includes(rule) ? ` [${rule}]` : ''}`;
}

function placeOf({ file, line, column }: Partial<SourceLocation>): string {
  return file ? [file, line, line && column].filter(Boolean).join(':') : '';
}

/** What was printed besides the parsed failures, such as logging, and always how the output ended. */
function otherOutput(excerpt: string, failures: readonly Failure[]): string {
  const lines = collapseRepeats(linesOf(excerpt).filter((line) => line.trim() && !FOREIGN_FRAME.test(line)));
  const known = new Set(failures.flatMap(({ detail = '' }) => linesOf(detail).map((line) => line.trim())));
  const messages = [...new Set(failures.map(({ message }) => message.split('\n')[0] ?? ''))]
    .filter(Boolean)
    .slice(0, 200);
  const adds = (line: string): boolean =>
    !known.has(line.trim()) &&
    !PASSING.test(line) &&
    !ROUTINE.test(line) &&
    !messages.some((message) => line.includes(message));
  const earlier = [...new Set(lines.slice(0, -LAST_LINES).filter(adds))];
  const last = lines.slice(-LAST_LINES).map((line) => clipLine(line, 300));
  return [
    ...(earlier.length ? ['Also printed:', clipMiddle(earlier.join('\n'), OTHER_OUTPUT_BYTES)] : []),
    ...(last.length ? ['The output ends:', ...last] : []),
  ].join('\n');
}

function collapseRepeats(lines: readonly string[]): string[] {
  return lines.filter((line, index) => line !== lines[index - 1] || line !== lines[index - 2]);
}
