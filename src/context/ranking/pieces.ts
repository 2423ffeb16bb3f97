import type { LineRange } from '../../events/messages';
import type { Block, Outline } from '../../syntax/outline';

/** A part of a file that is sent whole or not at all. */
export interface Piece extends LineRange {
  /** The names that it defines, or of the long function that it is part of. */
  names: string[];
  /** The long function that it is part of. */
  whole?: Block;
  /** The file's imports, its list of exports, or the constants at its top. */
  isOutskirts?: boolean;
  isLicence?: boolean;
  /** The class or object that it is a member of. */
  owner?: string;
  /** The opening lines of what encloses it, without which it could not be placed. */
  openers: LineRange[];
  /** The innermost test that it is part of. */
  test?: Block;
  /** The innermost group of tests that it is part of, or opens. */
  suite?: Block;
}

type Place = Omit<Piece, keyof LineRange>;

const WHOLE_LINES = 60;
const MERGED_LINES = 25;
const PREAMBLE_LINES = 60;
const DEEPEST = 8;
const IMPORTS_OR_EXPORTS = /^(import |from |module\.exports = \{|export \{|__all__ = )/m;

export function piecesOf(outline: Outline): Piece[] {
  const blocks = outline.blocks();
  const top: Place = { names: [], openers: [] };
  if (!blocks.length) return sliced({ start: 1, end: outline.lines.length }, top);
  const firstDefinition = blocks.find((block) => block.kind !== 'statement')?.start ?? 0;
  const licenceEnd = outline.licenceEnd();
  const pieces = piecesOfAll(outline, blocks, top)
    .filter(({ end }) => end > licenceEnd)
    .map((piece) => {
      const start = Math.max(piece.start, licenceEnd + 1);
      const isPreamble = piece.end < firstDefinition && start < PREAMBLE_LINES;
      const listsNames = !piece.whole && !piece.openers.length && IMPORTS_OR_EXPORTS.test(outline.codeOf(piece));
      return { ...piece, start, isOutskirts: isPreamble || listsNames };
    });
  return licenceEnd ? [{ ...top, start: 1, end: licenceEnd, isLicence: true }, ...pieces] : pieces;
}

function piecesOfAll(outline: Outline, blocks: readonly Block[], place: Place): Piece[] {
  const pieces: Piece[] = [];
  const isInFunction = !!place.whole && !place.test;
  let run: Piece | undefined;
  for (const block of blocks) {
    const isBrief =
      block.kind === 'statement' &&
      (isInFunction || block.end - block.head < 4) &&
      !outline.blocks(block).some(isTest) &&
      block.end - block.start < MERGED_LINES;
    // A run of imports, of constants or of a long function's statements is one piece.
    if (isBrief && run && block.end - run.start < MERGED_LINES) {
      run.end = block.end;
      if (block.name && !place.names.length) run.names = [...run.names, block.name];
    } else {
      pieces.push(...split(outline, block, place));
      run = isBrief ? pieces.at(-1) : undefined;
    }
  }
  return pieces;
}

function split(outline: Outline, block: Block, place: Place): Piece[] {
  const isLocal = block.kind === 'statement' && place.names.length > 0;
  // A long function that holds others, as a factory does, is to them what a class is to its methods.
  const isInner = block.kind === 'function' && !!place.whole && !place.test;
  const names = block.name && !isLocal ? [...(isInner ? [] : place.names), block.name] : place.names;
  const whole = isInner ? block : (place.whole ?? (block.kind === 'function' ? block : undefined));
  const owner = isInner ? place.whole?.name : place.owner;
  const here: Place = { ...place, names, whole, owner, test: block.kind === 'test' ? block : place.test };
  const isLong = (block.kind === 'function' ? outline.codeLinesIn(block) : block.end - block.start) >= WHOLE_LINES;
  const mayHoldMore = isLong || block.kind !== 'function';
  const children = mayHoldMore && place.openers.length < DEEPEST ? outline.blocks(block) : [];
  const isSuite = children.some(isTest);
  const hasMembers = !here.test && !isLocal && children.some((child) => child.kind === 'function');
  if (!(isLong || isSuite || hasMembers)) return [{ ...here, start: block.start, end: block.end }];
  if (!children.length) return sliced(block, here);

  const isOwner = isSuite || (hasMembers && block.kind !== 'function');
  const opener = { start: block.head, end: block.headEnd };
  const test = isSuite ? undefined : here.test;
  const suite = isSuite ? block : place.suite;
  const inner: Place = {
    names: isOwner ? [] : names,
    owner: isOwner ? block.name : owner,
    openers: [...place.openers, opener],
    whole,
    test,
    suite,
  };
  const heading = sliced({ start: block.start, end: block.headEnd }, { ...here, test, suite });
  return [...heading, ...piecesOfAll(outline, children, inner)];
}

function isTest(block: Block): boolean {
  return block.kind === 'test';
}

function sliced({ start, end }: LineRange, place: Place): Piece[] {
  const pieces: Piece[] = [];
  for (let from = start; from <= end; from += WHOLE_LINES) {
    pieces.push({ ...place, start: from, end: Math.min(end, from + WHOLE_LINES - 1) });
  }
  return pieces;
}
