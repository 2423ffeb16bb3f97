// What the second reader is shown beside a diff. It is small, and holds nothing that the builder said.
import type { FileChange } from '../patch/change';
import { changedSpans } from '../patch/lines';
import { joinMoves } from '../patch/moves';
import { loadGrammars } from '../syntax/parser';
import { gitState } from '../workspace/git-state';
import type { Briefing } from './briefing';
import { type Changed, findCallers } from './callers';
import { addUncommitted } from './changes/what-changed';
import { describeFailures } from './failures';
import { frame } from './frame';
import { LIMITS } from './limits';
import { isForeignPath, isTestPath } from './paths';
import { loadPin } from './pins';
import { Candidate } from './ranking/candidate';
import { leadsOf } from './ranking/leads';
import type { Piece } from './ranking/pieces';
import { ignoreRefusal, type Reader } from './reader';
import { Section, allLines, linesWithin } from './section';
import { ShownLines } from './shown-lines';
import { type Situation, withCompileErrorsAsProblems } from './situation';
import { clipMiddle, decode, numbersIn, sizeOf } from './text';

/** What a part leaves over goes to those after it. */
const USUAL_BYTES = { goal: 1_500, failures: 3_000, uncommitted: 3_000, tests: 3_500, changed: 7_000, callers: 4_000 };
const MOST_FILES = 20;
const MOST_TEST_FILES = 4;
const LINES_AROUND = 3;
const WHOLE_FILE_BYTES = 1_500;
/** A caller or a test that is longer than this is cut to the lines that matter. */
const WHOLE_PIECE_LINES = 30;
const CONSTRUCTOR = /^(?:constructor|__init__|__new__|initialize|new)$/;

export interface Reading extends Pick<Situation, 'goal' | 'failing' | 'pins' | 'ownChanges' | 'baseCommit'> {
  /** What is being judged, already in the reader's files. It is all that the run has changed, unless `ownChanges` says. */
  changes: readonly FileChange[];
}

/** Lines of one file in groups, the most needed group first. */
interface Wanted {
  candidate: Candidate;
  reason: string;
  groups: number[][];
}

/** `mostBytes` is less than usual for a model with a small window, and every part then shrinks alike. */
export async function briefReader(given: Reading, reader: Reader, mostBytes = Infinity): Promise<Briefing> {
  const allBytes = Math.min(LIMITS.readerBytes, mostBytes);
  const bytesFor = (part: keyof typeof USUAL_BYTES): number => (USUAL_BYTES[part] * allBytes) / LIMITS.readerBytes;
  const reading = withCompileErrorsAsProblems(given);
  const { goal, failing, changes, ownChanges = changes } = reading;
  const situation = { ...reading, ownChanges };
  const shown = new ShownLines();
  const [told, history] = [new Section(shown, 'file'), new Section(shown, 'file')];
  if (goal) told.parts.push(`Goal: ${clipMiddle(reader.mask(goal), bytesFor('goal'))}`);
  if (failing.length) {
    const described = describeFailures(failing, reader, {
      bytes: bytesFor('failures'),
      rulesBytes: 1_000,
      isBrief: true,
    });
    told.parts.push(
      'Before the change:',
      clipMiddle(described.map(reader.mask).join('\n'), 1.5 * bytesFor('failures')),
    );
  }
  const changed = await changedCode(changes, reader);
  const [tests, callers] = await Promise.all([
    failingTests(reading, reader),
    findCallers(changed, reader),
    gitState(reader.root).then(
      (state) => state && addUncommitted(history, state, situation, bytesFor('uncommitted'), reader),
    ),
  ]);
  const calling = callers.found.map(({ candidate, name, pieces }) => ({
    candidate,
    reason: `Uses ${name}`,
    groups: pieces.map((piece) =>
      linesFor(piece, candidate, (line) => candidate.outline.code[line - 1]?.includes(name)),
    ),
  }));

  const code = new Section(shown, 'file');
  const chosen = new Map<string, Wanted & { lines: Set<number> }>();
  let room = bytesFor('goal') + bytesFor('failures') + bytesFor('uncommitted') - told.size - history.size;
  let isCut = false;
  for (const [wanted, bytes] of [
    [tests, bytesFor('tests')],
    [changed, bytesFor('changed')],
    [calling, bytesFor('callers')],
  ] as const) {
    const taken = choose(wanted, room + bytes, chosen);
    room = taken.room;
    isCut ||= wanted !== tests && taken.isCut;
  }
  for (const { candidate, reason, lines } of chosen.values())
    code.add({ file: candidate.file, reason, lines: [...lines] });
  if (code.parts.length) code.parts.unshift('The files as they are now:');
  if (isCut) code.parts.push('Not all of the changed code and its callers fit here.');
  else if (callers.isPartial) code.parts.push('Only the nearest callers were looked for.');

  const pins = new Section(shown, 'pinned');
  const sections = [told, history, code, pins];
  const left = (): number => sections.reduce<number>((rest, { size }) => rest - size, allBytes);
  await addPins(pins, reading, left, reader);
  const text = sections.flatMap(({ parts }) => parts).join('\n\n');
  return { text: text.toWellFormed(), items: sections.flatMap(({ items }) => items) };
}

/** Files take turns, so that each has its most needed lines before any has more. */
function choose(
  wanted: readonly Wanted[],
  bytes: number,
  chosen: Map<string, Wanted & { lines: Set<number> }>,
): { room: number; isCut: boolean } {
  let [room, isCut] = [bytes, false];
  const offers = wanted.flatMap((one) => one.groups.map((group, turn) => ({ one, group, turn })));
  for (const { one, group } of offers.sort((a, b) => a.turn - b.turn)) {
    const { file, outline } = one.candidate;
    const entry = chosen.get(file.path) ?? { ...one, lines: new Set<number>() };
    const fresh = [...new Set(group)].filter((line) => !entry.lines.has(line));
    if (!fresh.length) continue;
    const framing = entry.lines.size ? 25 : 60 + sizeOf(file.path);
    const cost = fresh.reduce((sum, line) => sum + sizeOf(outline.lines[line - 1] ?? ''), framing);
    isCut ||= cost > room;
    if (cost > room) continue;
    room -= cost;
    for (const line of fresh) entry.lines.add(line);
    chosen.set(file.path, entry);
  }
  return { room, isCut };
}

async function changedCode(changes: readonly FileChange[], reader: Reader): Promise<(Changed & Wanted)[]> {
  const files = joinMoves(changes)
    .filter(({ path }) => reader.allows(path) && !isForeignPath(path))
    .sort((a, b) => Number(isTestPath(a.path)) - Number(isTestPath(b.path)))
    .slice(0, MOST_FILES);
  const read = files.map(async ({ path, before, after }) => {
    await loadGrammars([path]);
    const file = after ? await reader.tryRead(path, LIMITS.rankedFileBytes) : reader.show(path, '');
    if (!file) return [];
    const candidate = new Candidate(file);
    const old = new Candidate(reader.show(path, (before && decode(before)) ?? ''));
    const spans = changedSpans(old.outline.lines, candidate.outline.lines);
    const touching = ({ pieces }: Candidate, from: number, to: number): Piece[] =>
      pieces.filter(({ start, end }) => start <= Math.max(to, from) && end > Math.min(from, to - 1));
    const now = spans.flatMap(({ newFrom, newTo }) => touching(candidate, newFrom, newTo));
    const was = spans.flatMap(({ oldFrom, oldTo }) => (oldTo > oldFrom ? touching(old, oldFrom, oldTo) : []));
    const changedWords = spans
      .flatMap(({ oldFrom, oldTo, newFrom, newTo }) => [
        ...old.outline.code.slice(oldFrom, oldTo),
        ...candidate.outline.code.slice(newFrom, newTo),
      ])
      .join('\n');
    // A run of statements is one piece, of which only those on changed lines count.
    const namesOf = ({ names, owner, whole }: Piece): string[] =>
      names
        .filter((name) => whole ?? changedWords.includes(name))
        .map((name) => (CONSTRUCTOR.test(name) && owner ? owner : name));
    const names = isTestPath(path) ? [] : [...now, ...was].filter(({ test }) => !test).flatMap(namesOf);

    const count = candidate.outline.lines.length;
    const around = spans.map(({ newFrom, newTo }) =>
      numbersIn({ start: Math.max(1, newFrom + 1 - LINES_AROUND), end: Math.min(count, newTo + LINES_AROUND) }),
    );
    const enclosing = now.map((piece) => [...piece.openers, piece].flatMap(numbersIn));
    const whole = now.flatMap((piece) => (piece.whole ? [numbersIn(piece.whole)] : []));
    const groups =
      file.text.length <= WHOLE_FILE_BYTES
        ? [allLines(file)]
        : [...enclosing, ...around, ...whole, ...usedBy(now, candidate)];
    // The diff shows all of a new file.
    return [{ candidate, names, reason: 'Changed by the patch', groups: before ? groups : [] }];
  });
  return (await Promise.all(read)).flat();
}

async function failingTests({ failing, changes }: Reading, reader: Reader): Promise<Wanted[]> {
  const candidates = new Map<string, Candidate>();
  for (const lead of leadsOf({ failing, pins: [] }, await reader.listing(), reader.root)) {
    if (!lead.testName && !lead.loadError && !isTestPath(lead.path)) continue;
    if (!candidates.has(lead.path) && candidates.size < MOST_TEST_FILES) {
      const file = await reader.tryRead(lead.path, LIMITS.rankedFileBytes);
      if (file) candidates.set(lead.path, new Candidate(file));
    }
    // In a file that has changed since, the line may have moved.
    const isOutdated = changes.some(({ path }) => path === lead.path);
    candidates.get(lead.path)?.follow(isOutdated ? { ...lead, line: undefined } : lead);
  }
  return Array.from(candidates.values(), (candidate) => {
    const pieces = candidate.failingPieces;
    const groups = pieces.map((piece) => [...piece.openers, piece].flatMap(numbersIn));
    return { candidate, reason: candidate.reason, groups: [...groups, ...usedBy(pieces, candidate)] };
  });
}

/** The imports, constants and helpers of the same file that these pieces name. */
function usedBy(pieces: readonly Piece[], candidate: Candidate): number[][] {
  const used = new Set(pieces.flatMap((piece) => [...candidate.namesIn(piece)]));
  return candidate.pieces
    .filter((piece) => !piece.test && (piece.isOutskirts || piece.names.some((name) => used.has(name))))
    .filter(({ start, end }) => end - start < WHOLE_PIECE_LINES)
    .map((piece) => {
      const lines = [...piece.openers, piece].flatMap(numbersIn);
      // The top of a file is often a long licence.
      const isCode = (line: number): boolean => /\w/.test(candidate.outline.code[line - 1] ?? '');
      return piece.isOutskirts ? lines.slice(Math.max(0, lines.findIndex(isCode))) : lines;
    });
}

function linesFor(piece: Piece, { outline }: Candidate, matters: (line: number) => boolean | undefined): number[] {
  const lines = numbersIn(piece);
  const head = piece.whole ? [piece.whole.head] : [];
  const isShort =
    !piece.isOutskirts && outline.codeLinesIn(piece) <= WHOLE_PIECE_LINES && lines.length <= 2 * WHOLE_PIECE_LINES;
  const reach = piece.isOutskirts ? 0 : LINES_AROUND;
  const marks = lines.filter(matters);
  const kept = isShort ? lines : lines.filter((line) => marks.some((mark) => Math.abs(mark - line) <= reach));
  return [...piece.openers.flatMap(numbersIn), ...head, ...kept];
}

/** As far as they fit. The rest are named, for the reader to open. */
async function addPins(section: Section, { pins }: Reading, room: () => number, reader: Reader): Promise<void> {
  const unsent: string[] = [];
  for (const pin of pins) {
    for (const { file, ranges } of (await loadPin(pin, reader).catch(ignoreRefusal))?.files ?? []) {
      const lines = ranges?.flatMap(numbersIn) ?? allLines(file);
      const fits = linesWithin(file, lines, Math.min(room() - 1_000, LIMITS.readerPinsBytes - section.size));
      if (fits.length === lines.length) section.addUnseen({ file, reason: 'Pinned', lines });
      else unsent.push(file.path);
    }
  }
  if (unsent.length) section.parts.push(frame('also-pinned', {}, clipMiddle(unsent.join('\n'), 600)));
}
