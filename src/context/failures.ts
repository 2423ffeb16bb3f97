// Failures as the model reads them: each cause once, and of the raw output only what adds something.
import { anyOf } from '../ecosystems/shared/text';
import { TOOLS } from '../ecosystems/tools';
import type { Failure, SourceLocation } from '../events/checks';
import { listOf, plural } from '../events/wording';
import { frame } from './frame';
import { aboutHiddenFiles } from './hidden-names';
import { LIMITS } from './limits';
import { withoutRoot } from './paths';
import type { Reader } from './reader';
import { describeRules, isDiagnostic } from './rules';
import type { FailingCheck } from './situation';
import { clipLine, clipMiddle, linesOf, sizeOf, takeWithin } from './text';

const LAST_LINES = 5;
const DETAILED_GROUPS = 3;
const PLACES_NAMED = 12;
const LONG_LIST = 30;
const MESSAGE_BYTES = 500;
const OTHER_OUTPUT_BYTES = 1_200;
const FOREIGN_FRAME =
  /^\s*at .*(\bnode:|node_modules|<anonymous>\)?$|\((native|index \d+)\))|^\s*at (org\.junit|java\.base)/;
const ADVICE = anyOf(TOOLS.map(({ advice }) => advice));
const RULER = /(?:^|(?<= ))([=_!⎯─-])\1{19,}(?= |$)/g;
const COMPARED = /^\s*(E |[-+] |(expected|actual|received|left|right|got|want)\b)/i;
const PASSING = /^\s*([✔✓√▶﹣] |ok\b|PASS\b|--- PASS|=== (RUN|PAUSE|CONT)|# )|\bPASSED\b|\.\.\. ok$/;
const ROUTINE =
  /^\s*(ℹ|> |not ok |FAILED |(at|expected|actual|operator|stack)\b|[✖✗×] |\[.*(cut|left out|omitted).*\]$|(platform|rootdir:|plugins:|collected|configfile:|cachedir:|TAP version) )|^[\W_]*$|^[=_-]{3,} .* [=_-]{3,}$|\[ *\d+%\]$/;
/** What build tools say of every run, and a linter's warnings, which did not fail it. */
const CHATTER =
  /^\s*((Compiling|Finished|Running|Doc-tests) \S|running \d+ tests?$|test result: |test .* \.\.\. (FAILED|ignored)|failures:$|--- (FAIL|SKIP): |FAIL(\t|$)|\[INFO\]|Picked up JAVA_TOOL_OPTIONS|\d+:\d+ +warning )/;

interface Room {
  bytes: number;
  /** For the list of rules, on top of `bytes`. */
  rulesBytes: number;
  /** Without what else was printed. */
  isBrief?: boolean;
}

export function describeFailures(
  failing: readonly FailingCheck[],
  reader: Reader,
  room: Room = { bytes: LIMITS.failureBytes, rulesBytes: LIMITS.brokenRulesBytes },
): string[] {
  const linting = failing.filter(({ failures }) => failures.some(isDiagnostic)).length;
  const share = { ...room, bytes: room.bytes / failing.length, rulesBytes: room.rulesBytes / linting };
  return failing.map((check) => {
    const { name, command, cwd, status } = check;
    const body = withoutRoot(bodyOf(withoutHiddenFiles(check, reader), share), reader.root);
    return frame('check', { name, command, cwd: cwd === '.' ? undefined : cwd, status }, body);
  });
}

/** A linter quotes the lines that it complains of. */
function withoutHiddenFiles(check: FailingCheck, reader: Reader): FailingCheck {
  const failures = check.failures.filter(({ kind, file }) => kind !== 'diagnostic' || !file || reader.allows(file));
  const count = check.failures.length - failures.length;
  if (!count) return check;
  const lines = linesOf(withoutRoot(check.excerpt ?? '', reader.root));
  const isHidden = aboutHiddenFiles(lines, check.cwd, reader);
  // After a cut, it is not known what the lines are about.
  const rest = lines.some((line) => line.includes(' lines cut …]')) ? [] : lines.filter((_, at) => !isHidden[at]);
  const note = `${plural(count, 'problem')} in files that you may not see, and only the user can mend.`;
  return { ...check, failures, excerpt: [...rest, note].join('\n') };
}

/** Failures with one cause. Files and lines take turns, so that one test in a loop cannot crowd out the rest. */
export function groupFailures(failures: readonly Failure[]): [Failure, ...Failure[]][] {
  const groups = new Map<string, [Failure, ...Failure[]]>();
  for (const failure of failures) {
    const { kind, rule, message, frames, detail = '' } = failure;
    const origin = kind === 'diagnostic' ? rule : placeOf(frames?.[0] ?? failure);
    const compared = kind === 'diagnostic' ? [] : linesOf(detail).filter((line) => COMPARED.test(line));
    const key = JSON.stringify([kind, origin, message, compared]);
    if (!groups.get(key)?.push(failure)) groups.set(key, [failure]);
  }
  const seen = new Map<string, number>();
  const turn = (key: string): number => seen.set(key, (seen.get(key) ?? 0) + 1).get(key) ?? 0;
  return Array.from(groups.values(), (group) => {
    const atLine = turn(`${group[0].file}:${group[0].line}`);
    return { group, atLine, inFile: turn(`${group[0].file} in turn ${atLine}`) };
  })
    .sort((a, b) => a.atLine - b.atLine || a.inFile - b.inFile)
    .map(({ group }) => group);
}

function bodyOf({ failures, excerpt }: FailingCheck, { bytes, rulesBytes, isBrief }: Room): string {
  const parsed = failures.filter((failure) => failure.kind !== 'output');
  if (!parsed.length) {
    const output = excerpt ?? failures.map((failure) => failure.detail ?? failure.message).join('\n');
    return clipMiddle(collapseRepeats(linesOf(output)).join('\n'), bytes) || '(no output)';
  }
  // Around a long list of diagnostics there are only scraps of their code frames.
  const isFlood = parsed.length > LONG_LIST && parsed.every(isDiagnostic);
  const rest = excerpt === undefined || isBrief ? '' : otherOutput(excerpt, parsed, isFlood ? 0 : OTHER_OUTPUT_BYTES);
  const room = Math.max(bytes - sizeOf(rest), bytes / 2);
  const groups = groupFailures(parsed);
  const detailBytes = (room * 0.7) / Math.min(groups.length, DETAILED_GROUPS);
  const described = groups
    .slice(0, 200)
    .map((group, index) => describeGroup(group, index < DETAILED_GROUPS ? detailBytes : 0));
  const full = takeWithin(described, room * 0.85);
  const brief = takeWithin(
    groups.slice(full.length).map(([first]) => clipLine(headline(first), 160)),
    room * 0.15,
  );
  const unnamed = groups.slice(full.length + brief.length).flat().length;
  const isCut = full.length < groups.length || groups.some(({ length }) => length > PLACES_NAMED + 1);
  const diagnostics = isCut ? parsed.filter(isDiagnostic) : [];
  const rules = diagnostics.length ? describeRules(diagnostics, rulesBytes) : '';
  const more = unnamed ? `…and ${plural(unnamed, 'more failure')}${isBrief ? '' : ', which read_output gives'}.` : '';
  return [rules, rules && 'The first of them:', ...full, ...brief, more, rest].filter(Boolean).join('\n');
}

/** With no room for the runner's own text, the message stands for it. */
function describeGroup([first, ...same]: [Failure, ...Failure[]], detailBytes: number): string {
  const isProblem = first.kind === 'diagnostic';
  const lines = withoutListing(worthShowing(detailBytes ? (first.detail ?? '') : ''));
  const said = squeeze(lines.join(' '));
  const untold = linesOf(first.message).filter((line) => line.trim() && !said.includes(squeeze(line)));
  const detail = isProblem ? (lines.length > 1 ? lines : []) : [...untold, ...lines];
  // A test that several classes inherit has one name in all of them.
  const others = same.map((failure) =>
    isProblem || (failure.name === first.name && failure.file) ? placeOf(failure) : clipLine(failure.name, 100),
  );
  return [
    clipLine(headline(first), isProblem ? 600 : 300),
    clipMiddle(detail.join('\n'), Math.max(detailBytes, MESSAGE_BYTES)),
    others.length
      ? `  The same ${isProblem ? 'at' : 'in'}: ${listOf([...new Set(others)], isProblem ? PLACES_NAMED : 3)}`
      : '',
  ]
    .filter(Boolean)
    .join('\n');
}

function worthShowing(text: string): string[] {
  const lines = linesOf(text).filter((line) => line.trim() && !FOREIGN_FRAME.test(line) && !ADVICE.test(line));
  return collapseRepeats(lines.map((line) => line.replace(RULER, '$1$1$1')));
}

/** A runner may quote a function down to the line that failed. The function is sent anyway, so that line is enough. */
function withoutListing(lines: readonly string[]): string[] {
  let isListing = false;
  const backwards = lines.toReversed().filter((line) => {
    if (isListing && line.startsWith('    ')) return false;
    isListing = line.startsWith('>   ');
    return true;
  });
  return backwards.reverse();
}

function squeeze(text: string): string {
  return text.replace(/\|-|\s+/g, '');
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
function otherOutput(excerpt: string, failures: readonly Failure[], bytes: number): string {
  const lines = worthShowing(excerpt);
  const known = new Set(failures.flatMap(({ detail = '' }) => linesOf(detail).map(unmarked)));
  const messages = [...new Set(failures.map(({ message }) => message.split('\n')[0] ?? ''))]
    .filter(Boolean)
    .slice(0, 200);
  const adds = (line: string): boolean =>
    !known.has(unmarked(line)) &&
    !PASSING.test(line) &&
    !ROUTINE.test(line) &&
    !CHATTER.test(line) &&
    !messages.some((message) => line.includes(message));
  const earlier = [...new Set(lines.slice(0, -LAST_LINES).filter(adds))];
  const last = lines.slice(-LAST_LINES).map((line) => clipLine(line, 300));
  return [
    ...(earlier.length && bytes ? ['Also printed:', clipMiddle(earlier.join('\n'), bytes)] : []),
    ...(last.length ? ['The output ends:', ...last] : []),
  ].join('\n');
}

/** A runner may print a message twice, once with a mark in the margin. */
function unmarked(line: string): string {
  return line.replace(/^E /, '').trim();
}

function collapseRepeats(lines: readonly string[]): string[] {
  return lines.filter((line, index) => line !== lines[index - 1] || line !== lines[index - 2]);
}
