// The statements and definitions of a file, from its syntax tree.
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Grammar } from '../ecosystems/language';
import { childrenOf, nodesOf } from '../ecosystems/shared/mentions';
import type { Head, Parsed } from './heads';

const DEEPEST = 10;
const LONGEST_OPENING = 30;
/** The parser makes up a structure around an error. Beyond this many lines, indentation is the better guess. */
const LONGEST_ERROR = 3;
/** The grammars agree on what these fields are called. */
const NAME_FIELDS = ['name', 'declarator', 'left', 'key', 'property', 'attribute', 'pattern', 'type'];
const VALUE_FIELDS = ['value', 'right', 'default_value'];

const lineOf = (node: Node): number => node.startPosition.row + 1;
const lastLineOf = (node: Node): number => node.endPosition.row + 1;

function firstField(node: Node, fields: string[]): Node | undefined {
  for (const field of fields) {
    const child = node.childForFieldName(field);
    if (child) return child;
  }
  return undefined;
}

/** Undefined if the file is too broken for its tree to be trusted. `code` is the file's skeleton. */
export function parsedHeads(root: Node, grammar: Grammar, code: string): Head[] | undefined {
  return isSound(root) ? new HeadReader(root, grammar, code).inside(root, 0, -1, 0) : undefined;
}

function isSound(node: Node): boolean {
  if (node.isMissing) return !/^(?:[)\]}]|end)$/.test(node.type);
  if (node.isError) return lastLineOf(node) - lineOf(node) < LONGEST_ERROR && !/[{}]/.test(node.text);
  return !node.hasError || node.children.every((child) => !child || isSound(child));
}

class HeadReader {
  private readonly bodies: Set<string>;
  private readonly ignored: Set<string>;
  private readonly definitions: Set<string>;
  /** Where each decorator ends, by where it starts. */
  private readonly decorators: Map<number, number>;

  constructor(
    root: Node,
    private readonly grammar: Grammar,
    private readonly code: string,
  ) {
    const { bodies, transparent = [], comments, strings, decorators = [], wrappers = [] } = grammar;
    this.bodies = new Set([root.type, ...bodies, ...transparent]);
    this.ignored = new Set([...comments, ...strings]);
    this.definitions = new Set([...wrappers, ...grammar.containers, ...grammar.functions, ...grammar.values]);
    const found = decorators.length ? nodesOf(root, ...decorators) : [];
    this.decorators = new Map(found.map((node) => [node.startIndex, node.endIndex]));
  }

  /** What stands in a node below the line `after`: all that its bodies hold, and whatever else is indented. */
  inside(outer: Node, after: number, indent: number, depth: number): Head[] {
    const heads: Head[] = [];
    let decorated: number | undefined;
    const visit = (parent: Node): void => {
      const isBody = this.bodies.has(parent.type);
      for (const node of childrenOf(parent)) {
        const [type, line, last] = [node.type, lineOf(node), lastLineOf(node)];
        const previous = heads.at(-1);
        if (last <= after || this.ignored.has(type)) continue;
        if (this.decorators.get(node.startIndex) === node.endIndex) decorated ??= line;
        else if (line <= after || this.isSeenThrough(node, isBody)) visit(node);
        else if (isBody && previous?.parsed && this.continues(previous.parsed, node))
          this.attach(previous, node, depth);
        else if (this.standsAlone(node, isBody, indent) || decorated) {
          if (line > (previous?.headEnd ?? 0)) heads.push(this.describe(node, decorated ?? line, depth));
          decorated = undefined;
        } else if (last > line && !isBody) visit(node);
      }
    };
    visit(outer);
    return heads;
  }

  private isSeenThrough(node: Node, isInBody: boolean): boolean {
    if (!this.bodies.has(node.type)) return false;
    return !isInBody || !isBracketed(node) || !!this.grammar.transparent?.includes(node.type);
  }

  private standsAlone(node: Node, isInBody: boolean, indent: number): boolean {
    const { column } = node.startPosition;
    const startsLine = column < 200 && !this.code.slice(node.startIndex - column, node.startIndex).trim();
    return isInBody ? startsLine || lastLineOf(node) > lineOf(node) : startsLine && column > indent;
  }

  /** A macro that is followed by a body is parsed as a call that lacks its semicolon, and a block. */
  private continues({ to, rest }: Parsed, node: Node): boolean {
    return (
      !rest &&
      this.code[node.startIndex] === '{' &&
      this.code[this.codeEndBefore(to) - 1] === ')' &&
      !this.code.slice(to, node.startIndex).trim()
    );
  }

  private attach(head: Head, body: Node, depth: number): void {
    head.headEnd = lineOf(body);
    const children = this.inside(body, head.headEnd, -1, depth + 1);
    head.parsed &&= { ...head.parsed, to: body.endIndex, rest: 'body', children };
  }

  private describe(node: Node, first: number, depth: number): Head {
    const { code, grammar } = this;
    let start = node.startIndex;
    for (let end; (end = this.decorators.get(start)) && end < node.endIndex;) {
      for (start = end; /\s/.test(code[start] ?? '');) start++;
    }
    const lineAt = (index: number): number => lineOf(node) + code.slice(node.startIndex, index).split('\n').length - 1;
    const head = lineAt(start);
    const margin =
      head > lineOf(node) ? code.lastIndexOf('\n', start) + 1 : node.startIndex - node.startPosition.column;
    const indent = code.slice(margin, start + 1).search(/\S/);

    const inner = this.unwrapped(node);
    const value = grammar.values.includes(inner.type) ? this.valueOf(inner) : undefined;
    const defined = [inner, value].find((it) => it && [...grammar.containers, ...grammar.functions].includes(it.type));
    const isShort = lastLineOf(node) === head;
    // A short entry of a table is data, and no definition of its key.
    const isEntry = !defined && isShort && !!value && !!inner.childForFieldName('key');
    const name =
      this.definitions.has(inner.type) && !isEntry ? nameOf(inner, grammar.containers.includes(inner.type)) : undefined;
    const kind = !defined || !name ? 'statement' : grammar.containers.includes(defined.type) ? 'container' : 'function';

    const ownBody = defined?.childForFieldName('body') ?? undefined;
    const body = isShort ? undefined : (ownBody ?? this.firstBody(node, head));
    const opener =
      body &&
      (this.bodies.has(body.type) && isBracketed(body) ? body.startIndex : this.codeEndBefore(body.startIndex) - 1);
    const headEnd = opener === undefined ? head : Math.max(head, lineAt(opener));

    const hidden = defined ? (childrenOf(defined).find((it) => this.bodies.has(it.type)) ?? ownBody) : value;
    const parsed: Parsed = {
      type: inner.type,
      from: Math.max(node.startIndex, margin + indent),
      cut: hidden ? this.codeEndBefore(Math.min(hidden.startIndex, ownBody?.startIndex ?? Infinity)) : inner.endIndex,
      to: node.endIndex,
      hasError: node.hasError,
      rest: hidden && (defined ? 'body' : 'value'),
      children: isShort ? [] : depth < DEEPEST ? this.inside(node, headEnd, indent, depth + 1) : undefined,
    };
    return { first, head, headEnd, name, kind, parsed };
  }

  private unwrapped(node: Node): Node {
    if (!this.grammar.wrappers?.includes(node.type)) return node;
    const inner = childrenOf(node).find(({ type }) => this.definitions.has(type));
    // A group of declarations in brackets has no one name.
    return !inner || (this.bodies.has(node.type) && lineOf(inner) > lineOf(node)) ? node : this.unwrapped(inner);
  }

  /** The last of a chain of assignments. */
  private valueOf(node: Node): Node | undefined {
    const equals = (): Node | undefined =>
      node.children.find((child) => child?.type === '=')?.nextNamedSibling ?? undefined;
    const value = firstField(node, VALUE_FIELDS) ?? equals();
    const last = value && this.grammar.values.includes(value.type) ? this.valueOf(value) : undefined;
    return last && this.grammar.functions.includes(last.type) ? last : value;
  }

  /** The first that goes on below the line `head`. */
  private firstBody(node: Node, head: number): Node | undefined {
    if (lastLineOf(node) <= head || lineOf(node) > head + LONGEST_OPENING) return undefined;
    if (this.bodies.has(node.type)) return node;
    for (const child of childrenOf(node)) {
      const body = this.firstBody(child, head);
      if (body) return body;
    }
    return undefined;
  }

  private codeEndBefore(index: number): number {
    while (index > 0 && /\s/.test(this.code[index - 1] ?? '')) index--;
    return index;
  }
}

/** Whether a body opens with a mark of its own, and not with its first statement. */
const isBracketed = (body: Node): boolean => body.firstChild?.isNamed === false;

/** The last word of what is defined: `close` in `exports.close = …`. A pattern has none. */
function nameOf(definition: Node, isContainer: boolean): string | undefined {
  // A container may go by the type that it adds to. The type of anything else is not its name.
  let node = firstField(definition, isContainer ? NAME_FIELDS : NAME_FIELDS.filter((field) => field !== 'type'));
  node ??= definition.firstNamedChild?.type === 'name' ? definition.firstNamedChild : undefined;
  while (node?.namedChildCount) {
    const isWrapper = /declarator$|_name$|^expression_list$/.test(node.type);
    node = firstField(node, NAME_FIELDS) ?? (isWrapper ? node.firstNamedChild : undefined) ?? undefined;
  }
  return node && /^#?[\p{L}_$][\p{L}\d_$]*/u.exec(node.text)?.[0];
}
