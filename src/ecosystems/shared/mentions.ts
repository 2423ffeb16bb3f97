// For reading imports off a syntax tree, and finding the files that they mean.
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Mention } from '../language';
import { sharedDepth } from './paths';

const KEYWORDS = new Set(['as', 'type', 'default', 'self']);
/** A name that more files have points at none of them. */
const MOST_NAMESAKES = 8;

export function namesIn(clause = ''): string[] {
  return (clause.match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? []).filter((name) => !KEYWORDS.has(name));
}

/** A keyword can have the same type as a node, and is left out. */
export const nodesOf = (root: Node, ...types: string[]): Node[] =>
  root.descendantsOfType(types).filter((node): node is Node => !!node?.isNamed);

export const childrenOf = (node?: Node | null): Node[] => (node?.namedChildren ?? []).filter((child) => !!child);

export const fieldOf = (node: Node, field: string): string => node.childForFieldName(field)?.text ?? '';

export const imported = (target: string, names: string[] = []): Mention => ({ role: 'import', target, names });

export const targetsOf = (mentions: readonly Mention[], role: Mention['role']): string[] =>
  mentions.flatMap((mention) => (mention.role === role ? mention.target : []));

/** The words in code that start with a capital, which is how most languages write a class. */
export const classesIn = (code: string): string[] => [...new Set(code.match(/\b[A-Z]\w*/g))];

/**
 * Among files of one name, the one whose folders end most like a namespace, and then the one nearest to `importer`.
 * Case and punctuation do not count, so `Shop::TaxRules` fits `shop/tax_rules/`.
 */
export function likeliest(paths: readonly string[], importer: string, namespaces: string[]): string | undefined {
  const partsOf = (name: string): string[] =>
    name
      .toLowerCase()
      .replace(/[_-]/g, '')
      .split(/[./\\:]+/)
      .reverse();
  const fit = (path: string): number => {
    const folders = partsOf(path.slice(0, Math.max(0, path.lastIndexOf('/'))));
    return Math.max(0, ...namespaces.map((name) => [...partsOf(name), '/'].findIndex((it, at) => it !== folders[at])));
  };
  const [best] = paths.toSorted((a, b) => fit(b) - fit(a) || sharedDepth(b, importer) - sharedDepth(a, importer));
  return best && (fit(best) || paths.length <= MOST_NAMESAKES) ? best : undefined;
}
