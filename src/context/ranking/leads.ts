// Where to start looking: the places that failures, output and the goal point at.
import { posix } from 'node:path';
import type { Failure } from '../../events/checks';
import { languageOf } from '../../syntax/languages';
import { groupFailures } from '../failures';
import type { Listing } from '../listing';
import { isTestPath, sharedDepth } from '../paths';
import type { FailingCheck, Situation } from '../situation';
import { clipLine } from '../text';
import { wordsIn } from './words';

export interface Lead {
  path: string;
  /** From 0 to 1: how likely the file is to matter. */
  weight: number;
  /** For a person: why it is sent. */
  reason: string;
  line?: number;
  /** The failing test to find in it, if `line` does not show it. */
  testName?: string;
  /** Why a file did not load, which may name a test in it. */
  loadError?: string;
  /** The output of a check that never ended, which tells how far its tests got. */
  printedBeforeHang?: string;
  /** Sent only where its content bears on the failure or the goal. */
  isGuess?: boolean;
  /** Reached through another file, so its own tests are not in question. */
  isImport?: boolean;
  /** From 0 to 1, and 1 if absent: how much what the file imports matters too. */
  reach?: number;
}

const MOST_GROUPS = 30;
const MOST_FRAMES = 8;
const MOST_MENTIONS = 20;
/** A word that this many paths have tells nothing, and is no longer looked for. */
const COMMON_IN_PATHS = 2_000;
const TYPE_ERROR =
  /\b(TS|E0)\d{3}|type|undefined|cannot|argument|attribute|propert|member|method|import|export|symbol/i;
const MENTION = /([^\s"'`()<>[\]{},;:=|*]{1,300}\.[a-zA-Z]\w{0,6})\b(?:(?::|\(|", line )(\d+))?/g;

export function leadsOf(situation: Situation, listing: Listing, root: string): Lead[] {
  const mentioned = (text: string | undefined, cwd: string, weight: number, reason: string): Lead[] =>
    mentionsIn(text ?? '', cwd, listing, root).map((place) => ({ ...place, weight, reason }));
  return [
    ...situation.failing.flatMap((check) => [
      ...causesOf(check).flatMap((failure, index) => {
        // Late tests often share an earlier one's cause, but each diagnostic needs an edit of its own.
        const weight = 1 / (1 + index / (failure.kind === 'diagnostic' ? 100 : 15));
        const text = `${failure.message}\n${failure.detail ?? ''}`;
        const leads = [
          ...leadsOfFailure(failure, weight),
          ...mentioned(text, check.cwd, weight * 0.7, 'Named in a failure').filter(({ path }) => path !== failure.file),
        ];
        const loadError = `${failure.name}\n${text}`;
        return failure.kind === 'load' ? leads.map((lead) => ({ ...lead, loadError })) : leads;
      }),
      ...mentioned(`${check.command}\n${unparsedOutput(check)}`, check.cwd, 0.9, `Named by the ${check.name} check`)
        .filter(() => !causesOf(check).some((failure) => failure.file))
        .map((lead) => ({ ...lead, printedBeforeHang: check.status === 'timed-out' ? check.excerpt : undefined })),
    ]),
    ...(situation.changed ?? []).map((path) => ({ path, weight: 0.9, reason: 'Changed in this run' })),
    ...mentioned(situation.goal, '.', 1, 'Named in the goal'),
    ...mentioned(situation.ciLog, '.', 0.5, 'Named in the CI log'),
    ...situation.pins.filter((pin) => !pin.range).map(({ path }) => ({ path, weight: 0.6, reason: 'Pinned' })),
  ];
}

/** In how many places the checks fail. Infinite if that is not known, as with a goal or a file that does not load. */
export function countCauses({ goal, failing }: Situation): number {
  const isKnown = ({ failures }: FailingCheck): boolean =>
    failures.length > 0 && failures.every(({ kind }) => kind === 'test' || kind === 'diagnostic');
  if (goal || !failing.length || !failing.every(isKnown)) return Infinity;
  return new Set(failing.flatMap(causesOf).map(({ file, line, name }) => `${file}:${line ?? name}`)).size;
}

/** The words of the goal and the failures, to be met in code. */
export function queryOf({ goal, failing }: Situation): string {
  const described = failing.flatMap((check) => [
    ...causesOf(check).map(({ name, message }) => `${name}\n${message.slice(0, 1_000)}`),
    unparsedOutput(check),
  ]);
  return [goal ?? '', ...described].join('\n');
}

/** Source files whose paths have the query's words, the rarer the better. It reads no file. */
export function leadsByPath(query: string, listing: Listing, reason: string): Lead[] {
  let words = [...new Set(wordsIn(query))].slice(0, 60);
  let anyWord = new RegExp(words.join('|'), 'i');
  const counts = new Map<string, number>();
  const matches = new Map<string, string[]>();
  for (const path of listing.paths) {
    if (!words.length) break;
    if (!anyWord.test(path) || !languageOf(path) || isTestPath(path)) continue;
    const own = wordsIn(path);
    const shared = words.filter((word) => own.includes(word));
    for (const word of shared) counts.set(word, (counts.get(word) ?? 0) + 1);
    if (shared.length) matches.set(path, shared);
    if (shared.some((word) => counts.get(word) === COMMON_IN_PATHS)) {
      words = words.filter((word) => counts.get(word) !== COMMON_IN_PATHS);
      anyWord = new RegExp(words.join('|'), 'i');
    }
  }
  const scored = Array.from(matches, ([path, shared]) => {
    const inName = wordsIn(posix.basename(path));
    const score = shared.reduce(
      (sum, word) => sum + (inName.includes(word) ? 1 : 0.5) / Math.sqrt(counts.get(word) ?? 1),
      0,
    );
    return { path, weight: Math.min(0.9, 0.2 + 0.6 * score), reason, isGuess: score < 0.4 };
  });
  return scored.sort((a, b) => b.weight - a.weight).slice(0, 20);
}

function causesOf(check: FailingCheck): Failure[] {
  const groups = groupFailures(check.failures.filter((failure) => failure.kind !== 'output'));
  // Every place of a diagnostic needs its own edit; one test of a group speaks for the rest.
  const repeats = groups.flatMap(([first, ...same]) => (first.kind === 'diagnostic' ? same : []));
  return [...groups.map(([first]) => first), ...repeats].slice(0, MOST_GROUPS);
}

function unparsedOutput({ failures, excerpt }: FailingCheck): string {
  if (failures.some((failure) => failure.kind !== 'output' && (failure.file ?? failure.frames?.length))) return '';
  return excerpt ?? failures.map((failure) => failure.detail ?? failure.message).join('\n');
}

function leadsOfFailure({ kind, name, message, rule, file, line, frames = [] }: Failure, weight: number): Lead[] {
  const title = clipLine(kind === 'diagnostic' ? (message.split('\n')[0] ?? '') : name, 80);
  const reason = { test: `Holds the failing test “${title}”`, diagnostic: `Has the problem “${title}”` }[
    kind as string
  ];
  const own = { line, weight, reason: reason ?? 'Could not be loaded', testName: kind === 'test' ? name : undefined };
  // A linter's complaint is mended where it stands; a type error may come from what the file imports.
  const reach = kind === 'diagnostic' ? (TYPE_ERROR.test(`${rule} ${message}`) ? 0.6 : 0) : 1;
  // The outermost frames lead back to the test, however deep the stack.
  const ends = frames.length > MOST_FRAMES ? [...frames.slice(0, MOST_FRAMES - 2), ...frames.slice(-2)] : frames;
  return [
    ...(file ? [{ path: file, ...own, reach }] : []),
    ...ends.map((frame) => ({
      path: frame.file,
      line: frame.line,
      weight,
      reason: `In the stack trace of “${title}”`,
    })),
  ];
}

function mentionsIn(text: string, cwd: string, listing: Listing, root: string): { path: string; line?: number }[] {
  const plain = text.replaceAll('\\', '/').replaceAll(`${root.replaceAll('\\', '/')}/`, '');
  const places = new Map<string, { path: string; line?: number }>();
  for (const [, written = '', line] of plain.matchAll(MENTION)) {
    if (/node_modules|site-packages|\/lib\/python/.test(written)) continue;
    const exact = [posix.join(cwd, written), posix.normalize(written)].find((path) => listing.has(path));
    const path = exact ?? (languageOf(written) && bySuffix(written, cwd, listing));
    if (path) places.set(`${path}:${line}`, { path, line: line ? Number(line) : undefined });
    if (places.size === MOST_MENTIONS) break;
  }
  return [...places.values()];
}

/** For a path from another machine, or one relative to a folder that is not known. */
function bySuffix(written: string, cwd: string, listing: Listing): string | undefined {
  const tail = written.replace(/^(\.\.?\/)+/, '');
  const matches = listing
    .named(posix.basename(tail))
    .filter((path) => path.endsWith(`/${tail}`) || tail.endsWith(`/${path}`));
  const near = matches.filter((path) => sharedDepth(path, `${cwd}/`) > 0);
  const best = near.length ? near : matches;
  return best.length === 1 ? best[0] : undefined;
}
