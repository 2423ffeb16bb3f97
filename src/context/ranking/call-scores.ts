// How near each piece is to the failing code, by the names that they define and use.
import { isTestPath } from '../paths';
import type { Candidate, Placed } from './candidate';
import type { Routine } from './routine';
import { identifiersIn } from './words';

interface Caller {
  from?: Candidate;
  names: Iterable<string>;
  score: number;
  isTest?: boolean;
}

const DEPTH = 5;
const DECAY = 0.85;
const ROUTINE_DISCOUNT = 0.8;
/** Members that run whenever their class, or the property that they belong to, is used. */
const ALWAYS_RUN = /^(constructor|__init__|__new__|__call__|new|get|set)$/;
/** Methods that the language calls without the code naming them. */
const IMPLICIT = /^(__\w+__|fmt|eq|cmp|partial_cmp|hash|drop|from_str|toString|toJSON|equals|hashCode|compareTo)$/;
/** The start of a name that is put together at run time, as in `f'visit_{kind}'`. */
const NAME_START = /['"`](_?[a-z]\w{1,40}_)(?:\{|%s|\$\{|['"`] ?\+)/gi;
/** What Python calls for a piece of syntax in a test. */
const OPERATORS = {
  __setattr__: /\b(?!self\.\w+ =)\w+\.\w+ = /,
  __getitem__: /[\w)\]]\[/,
  __setitem__: /\] = /,
  __delitem__: /\bdel /,
  __copy__: /\bcopy\(/,
  __str__: /\bstr\(/,
  __repr__: /\brepr\(/,
  __hash__: /\bhash\(/,
};

/** Spreads from the failing code to whatever defines the names that it uses, and on from there, fading. */
export function callScores(
  nodes: readonly Placed[],
  starts: readonly Placed[],
  query: string,
  routine: Routine,
): Map<Placed, number> {
  const definers = definersByName(nodes);
  const callerOf = ({ candidate, piece }: Placed, score: number): Caller => {
    const stems = Array.from(candidate.outline.textOf(piece).matchAll(NAME_START), ([, stem = '']) => stem);
    const built = stems.flatMap((stem) => [...definers.keys()].filter((name) => name.startsWith(stem)));
    const code = piece.test ? candidate.outline.codeOf(piece) : '';
    const implied = Object.entries(OPERATORS).flatMap(([name, syntax]) => (syntax.test(code) ? name : []));
    const names = [...candidate.namesIn(piece), ...built, ...implied];
    return { from: candidate, names, score, isTest: !!piece.test };
  };
  const scores = new Map<Placed, number>();
  let front: Caller[] = [...starts.map((node) => callerOf(node, 1)), { names: identifiersIn(query), score: 0.7 }];
  for (let depth = 0; depth < DEPTH; depth++) {
    const reached = new Set<Placed>();
    for (const { from, names, score, isTest } of front) {
      for (const name of names) {
        const all = definers.get(name) ?? [];
        const isLocal = all.some(({ node }) => node.candidate === from);
        const rivals = new Set(all.map(({ node }) => node.candidate.file.path + node.piece.owner)).size;
        const passed = score * (isTest ? 1 - ROUTINE_DISCOUNT * routine(name) : 1);
        for (const { node, share } of all) {
          const doubt = isLocal && node.candidate !== from ? rivals : Math.sqrt(rivals);
          const next = (passed * share) / doubt;
          if (next <= Math.max(0.02, scores.get(node) ?? 0)) continue;
          scores.set(node, next);
          reached.add(node);
        }
      }
    }
    front = Array.from(reached, (node) =>
      callerOf(node, (scores.get(node) ?? 0) * (isTestPath(node.candidate.file.path) ? 0.9 : DECAY)),
    );
  }
  return scores;
}

function definersByName(nodes: readonly Placed[]): Map<string, { node: Placed; share: number }[]> {
  const definers = new Map<string, { node: Placed; share: number }[]>();
  const define = (name: string, node: Placed, share: number): void => {
    if (!definers.get(name)?.push({ node, share })) definers.set(name, [{ node, share }]);
  };
  for (const node of nodes) {
    const { piece, candidate } = node;
    if (piece.test) continue;
    const code = candidate.outline.codeOf(piece);
    // What merely imports a name does not define it, and would lead on to every other import beside it.
    if (!/\brequire\(/.test(code)) for (const name of piece.names) define(name, node, piece.names.length > 2 ? 0.6 : 1);
    if (piece.owner) define(piece.owner, node, shareOfClass(piece.names));
    if (piece.names.includes('exports') || /^export default\b/m.test(code)) {
      for (const alias of candidate.aliases) define(alias, node, 1);
    }
  }
  return definers;
}

/** How likely code that names a class is to run the member with these names. */
function shareOfClass(names: readonly string[]): number {
  if (names.some((name) => ALWAYS_RUN.test(name))) return 0.9;
  return names.some((name) => IMPLICIT.test(name)) ? 0.7 : 0.4;
}
