import type { LineRange } from '../../events/messages';
import { Outline } from '../../syntax/outline';
import { isTestPath } from '../paths';
import type { SourceFile } from '../reader';
import type { Lead } from './leads';
import { type Piece, piecesOf } from './pieces';
import { identifiersIn } from './words';

/** A test longer than this is mostly about other things than the line that fails. */
const NEAR_LINES = 60;
const MOST_NAMED_TESTS = 10;

export interface Placed {
  candidate: Candidate;
  piece: Piece;
}

export function isInTests({ candidate, piece }: Placed): boolean {
  return !!piece.test || isTestPath(candidate.file.path);
}

/** For each node, the greatest value in its group. */
export function greatest<Node extends Placed>(
  nodes: readonly Node[],
  groupOf: (node: Node) => object,
  valueOf: (node: Node) => number,
): (node: Node) => number {
  const best = new Map<object, number>();
  for (const node of nodes) best.set(groupOf(node), Math.max(valueOf(node), best.get(groupOf(node)) ?? 0));
  return (node) => best.get(groupOf(node)) ?? 0;
}

/** A file that may be sent, in pieces, with what is known to point at it. */
export class Candidate {
  readonly outline: Outline;
  readonly pieces: Piece[];
  /** The pieces that a failure points straight at, with its weight. */
  readonly anchors = new Map<Piece, number>();
  /** The names under which other files import it. */
  readonly aliases = new Set<string>();
  readonly recentLines = new Set<number>();
  weight = 0;
  reach = 0;
  reason = '';
  isGuess = true;
  private isImport = true;
  private readonly used = new Map<Piece, Set<string>>();

  constructor(readonly file: SourceFile) {
    this.outline = new Outline(file.path, file.text, isTestPath(file.path));
    this.pieces = piecesOf(this.outline);
  }

  /** All but passing tests and the licence. In a test file where it is not known which fail, any may. */
  get shownPieces(): Piece[] {
    const pieces = this.pieces.filter((piece) => !piece.isLicence || this.anchors.has(piece));
    const failing = new Set(Array.from(this.anchors.keys(), (piece) => piece.test).filter(Boolean));
    if (!failing.size && !this.isImport && isTestPath(this.file.path)) return pieces;
    const anchors = [...this.anchors.keys()];
    const holdsFailure = ({ start, end }: LineRange): boolean =>
      anchors.some((at) => start <= at.start && at.start <= end);
    // Another file's tests may inherit from a suite, and need its set-up.
    return pieces.filter(({ test, suite }) =>
      test ? failing.has(test) : !suite || this.isImport || holdsFailure(suite),
    );
  }

  /** Where the failure is, as nearly as is known. */
  get failingPieces(): Piece[] {
    const anchors = [...this.anchors.keys()];
    const isNear = (piece: Piece): boolean =>
      anchors.some((at) => at.test === piece.test && Math.abs(at.start - piece.start) < NEAR_LINES);
    return this.shownPieces.filter(
      (piece) => this.anchors.has(piece) || (piece.test && (!anchors.length || isNear(piece))),
    );
  }

  /** The names in a piece's code. */
  namesIn(piece: Piece): ReadonlySet<string> {
    const names = this.used.get(piece) ?? identifiersIn(this.outline.codeOf(piece));
    this.used.set(piece, names);
    return names;
  }

  follow(lead: Lead): void {
    const { line, testName, printedBeforeHang, weight, reach = 1, reason, isGuess = false, isImport = false } = lead;
    if (weight > this.weight) [this.weight, this.reason] = [weight, reason];
    this.reach = Math.max(this.reach, reach);
    this.isGuess &&= isGuess;
    this.isImport &&= isImport;
    const known = line !== undefined && !this.file.signaturesOnly;
    const atLine = known ? this.pieces.find((piece) => piece.start <= line && line <= piece.end) : undefined;
    const named = testName && !atLine?.test ? this.testNamed(testName) : undefined;
    for (const piece of printedBeforeHang ? this.testsUnderWay(printedBeforeHang) : []) this.anchors.set(piece, 1);
    for (const piece of [atLine, named, ...(lead.loadError ? this.testsNamedIn(lead.loadError) : [])]) {
      if (piece) this.anchors.set(piece, Math.max(weight, this.anchors.get(piece) ?? 0));
    }
  }

  /** A runner's name for a test ends with the title or function name in its source, after suites and before cases. */
  private testNamed(name: string): Piece | undefined {
    let best: { piece: Piece; length: number } | undefined;
    for (const piece of this.pieces) {
      const title = this.titleOf(piece);
      if (title && title.length > (best?.length ?? 0) && name.includes(title)) best = { piece, length: title.length };
    }
    return best?.piece;
  }

  /** The tests and suites that an error names: a function as a word, a title of one word only in quotes. */
  private testsNamedIn(error: string): Piece[] {
    const words = identifiersIn(error);
    const isNamed = (piece: Piece): boolean => {
      const { test, suite, start, end } = piece;
      if (test?.name) return words.has(test.name);
      if (!test) return !!suite?.name && start <= suite.head && suite.head <= end && words.has(suite.name);
      const title = this.titleOf(piece) ?? '';
      return /\S \S/.test(title)
        ? error.includes(title)
        : [`"${title}"`, `'${title}'`].some((one) => !!title && error.includes(one));
    };
    return this.pieces.filter(isNamed).slice(0, MOST_NAMED_TESTS);
  }

  /** The last test that the output names, and the next: some runners name a test as it starts, others as it ends. */
  private testsUnderWay(output: string): Piece[] {
    const tests = this.pieces.filter((piece) => this.titleOf(piece));
    const last = tests.findLastIndex((piece) => output.includes(this.titleOf(piece) ?? ''));
    return last < 0 ? [] : tests.slice(last, last + 2);
  }

  private titleOf({ test }: Piece): string | undefined {
    if (!test) return undefined;
    const opening = this.outline.textOf({ start: test.head, end: test.headEnd });
    return test.name ?? /(['"`])(.+?)\1/.exec(opening)?.[2]?.replace(/\\|(\$\{|%[sdipj]).*/g, '');
  }
}
