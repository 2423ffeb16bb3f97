// Loading a grammar is asynchronous and parsing is not, so whatever starts to read files calls `loadGrammars` first.
import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import type { Grammar, Language } from '../ecosystems/language';
import { groupBy } from '../events/group-by';
import { syntaxOf } from './languages';

/** A tree takes some thirty times the memory of its text, and WebAssembly never gives memory back. */
const LARGEST_PARSED = 500_000;
/** Recovering from errors can take far longer than parsing. */
const LONGEST_PARSE_MS = 2000;
const SAMPLED_PATHS = 200;

const loading = new Map<string, Promise<unknown>>();
const loaded = new Map<string, () => Parser>();

export async function loadGrammars(paths: readonly string[]): Promise<void> {
  for (const name of new Set(paths.flatMap((path) => syntaxOf(path).grammar?.name ?? []))) {
    const load = async (): Promise<unknown> =>
      loaded.set(name, await (await import('./tree-sitter')).loadGrammar(name));
    if (!loading.has(name)) loading.set(name, load());
    await loading.get(name);
  }
}

/** Loads the grammar that most of a project's files need. */
export function loadLikeliestGrammar(listing: readonly string[]): Promise<void> {
  const step = Math.ceil(listing.length / SAMPLED_PATHS);
  const sample = listing.filter((path, index) => index % step === 0 && syntaxOf(path).grammar);
  const groups = [...groupBy(sample, (path) => syntaxOf(path).grammar?.name ?? '').values()];
  return loadGrammars(groups.sort((a, b) => b.length - a.length)[0] ?? []);
}

export const canParse = (text: string, { grammar }: Language): boolean =>
  !!grammar && loaded.has(grammar.name) && text.length <= LARGEST_PARSED && text.includes(grammar.opener ?? '');

/** What `read` makes of the text's tree, which is then freed. Undefined if there can be no tree. */
export function withTree<T>(
  text: string,
  language: Language,
  read: (root: Node, grammar: Grammar) => T,
): T | undefined {
  const { grammar } = language;
  const parser = grammar && canParse(text, language) && loaded.get(grammar.name)?.();
  if (!grammar || !parser) return undefined;
  const deadline = busyMs() + LONGEST_PARSE_MS;
  let tree;
  try {
    const source = grammar.embedded ? onlyParts(text, grammar.embedded) : text;
    tree = parser.parse(source, null, { progressCallback: () => busyMs() > deadline });
    return tree ? read(tree.rootNode, grammar) : undefined;
  } catch (error) {
    // Code can nest deeper than the stack goes.
    if (error instanceof RangeError || (error as Error).name === 'RuntimeError') return undefined;
    throw error;
  } finally {
    tree?.delete();
    parser.delete();
  }
}

/** Not the time of day, so that a busy machine reads a file as an idle one does. */
const busyMs = (): number => process.cpuUsage().user / 1000;

/** Blanks all but the pattern's first group, and leaves that where it was. */
function onlyParts(text: string, pattern: RegExp): string {
  let kept = '';
  for (const { indices } of text.matchAll(new RegExp(pattern, 'dg'))) {
    const [start, end] = indices?.[1] ?? [kept.length, kept.length];
    kept += text.slice(kept.length, start).replace(/[^\n]/g, ' ') + text.slice(start, end);
  }
  return kept;
}
