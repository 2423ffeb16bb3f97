// What a test writer may know of source code. Only what is recognised as a declaration is kept, so a doubt hides.
import { type Block, Outline } from './outline';

const IMPORT =
  /^(import\b|from \S+ import\b|package\b|(pub(\(\w+\))? )?(use|mod \w+;)|using\b|#include\b|export (type )?[{*])/;
const COMMON_JS =
  /^((const|let|var) [^=]+= *require\(" *\)[.\w]*|(module\.)?exports[.\w]* *= *(require\(" *\)|[\w$.]+|\{[\w$\s,:.]*\})|export default [\w$]+);?$/;
const TYPE_ONLY = /^(export |declare |pub(\(\w+\))? )*(type|interface|struct)\b|^(export |declare |const |pub )*enum\b/;
const FIELD = /^[\w$<>,.?[\] ]+(:[^=]+)?(=|;|$)/;
const STATEMENT = /^(return|if|for|while|try|throw|raise|with|assert|await|del|print|pass)\b/;

/** Undefined for a file that is not source code. */
export function publicSignatures(path: string, text: string): string | undefined {
  const outline = new Outline(path, text);
  if (!outline.language) return undefined;
  if (outline.language === 'script') {
    return outline.lines
      .flatMap((line) => /^\s*(class|module|def|function|sub) [\w:.?!]+(\([^)]*\))?/.exec(line)?.[0] ?? [])
      .join('\n');
  }
  return new Digest(outline).of().join('\n');
}

class Digest {
  private readonly isPython: boolean;
  /** The names in a JavaScript file's exports; undefined where it has none, as in a script. */
  private readonly exported?: Set<string>;

  constructor(private readonly outline: Outline) {
    this.isPython = outline.language === 'python';
    const exports = outline.blocks().flatMap((block) => {
      const code = outline.codeOf({ start: block.head, end: block.end }).trim();
      if (!/^(export|module\.exports)/.test(code)) return [];
      return [block.kind === 'statement' ? code : ''];
    });
    if (exports.length) this.exported = new Set(exports.join(' ').match(/[\w$]+/g));
  }

  of(parent?: Block): string[] {
    return this.outline.blocks(parent).flatMap((block) => this.ofBlock(block, parent));
  }

  private ofBlock(block: Block, parent?: Block): string[] {
    const { outline } = this;
    const body = { start: block.head, end: block.end };
    const code = outline.codeOf(body).trim();
    // Tests inside a source file are the test writer's to extend.
    if (block.kind === 'test' && outline.language === 'rust') return [outline.textOf(block)];
    const upToLastCode = outline.textOf(body).slice(0, outline.codeOf(body).trimEnd().length);
    if (IMPORT.test(code) || COMMON_JS.test(code))
      return [upToLastCode + restOfString(outline.textOf(body), upToLastCode)];
    if (!this.isPublic(block, code, parent)) return [];
    const above = outline.lines.slice(block.start - 1, block.head - 1).filter((line) => line.trim());
    if (TYPE_ONLY.test(code) && !/^(java|braces)$/.test(outline.language ?? '')) return [...above, upToLastCode];

    const isObject = /^(module\.exports *=|export default|export const \w+ *=) *\{ *\n/.test(code);
    if (block.kind === 'container' || isObject) {
      const indent = /^\s*/.exec(outline.lines[block.head - 1] ?? '')?.[0] ?? '';
      const members = this.of(block);
      if (this.isPython) return [...above, this.signature(block, ''), ...this.docstring(block), ...members];
      const head = isObject ? (outline.lines[block.head - 1] ?? '') : this.signature(block, ' {');
      return [...above, head, ...members, `${indent}}`];
    }
    if (block.kind !== 'statement' || /^(export default|module\.exports *=) *(async )?(function\b|\()/.test(code)) {
      return this.isPython
        ? [...above, this.signature(block, ' ...'), ...this.docstring(block)]
        : [...above, this.signature(block, ' { … }')];
    }
    if (
      STATEMENT.test(code) ||
      !(block.name || (parent && (FIELD.test(code) || /^[\w$<>,.?[\] ]+\(.*\).*;$/.test(code))))
    )
      return [];
    const declared = /^[^=\n{"]*/.exec(outline.code[block.head - 1] ?? '')?.[0].trimEnd() ?? '';
    return [...above, code.includes('=') ? `${declared} = …` : declared];
  }

  private isPublic({ name, kind }: Block, code: string, parent?: Block): boolean {
    const { language } = this.outline;
    if (/^(private |#)/.test(code) || /^_(?!_\w+__$)/.test(name ?? '')) return false;
    if (language === 'go') return /^[A-Z]/.test(name ?? '');
    if (language === 'rust') {
      const inTrait = parent && /\btrait\b| for /.test(this.outline.code[parent.head - 1] ?? '');
      return /^(pub|impl)\b/.test(code) || (!!inTrait && kind === 'function');
    }
    if (language !== 'javascript' || parent || !this.exported) return true;
    return /^(export|module\.exports)/.test(code) || this.exported.has(/^([\w$]+)\./.exec(code)?.[1] ?? name ?? '');
  }

  /** Up to where the body starts: the first brace, arrow or (in Python) colon that no bracket encloses. */
  private signature({ head, end }: Block, elision: string): string {
    const code = this.outline.codeOf({ start: head, end });
    const text = this.outline.textOf({ start: head, end });
    let depth = 0;
    for (const { 0: token, index } of code.matchAll(/=>|(?<=\)\s*)=|[()[\]{}:;]/g)) {
      if (depth === 0 && token === ';') return text.slice(0, index + 1);
      if (depth === 0 && (this.isPython ? token === ':' : /^(\{|=>?)$/.test(token))) {
        return text.slice(0, token === '{' ? index : index + token.length).trimEnd() + elision;
      }
      if ('([{'.includes(token)) depth++;
      else if (')]}'.includes(token)) depth--;
    }
    return /^[^(={]*/.exec(text)?.[0].split('\n')[0] ?? '';
  }

  private docstring(block: Block): string[] {
    const body = this.outline.textOf({ start: block.headEnd + 1, end: block.end });
    return /^\s*r?("""|''')[^]*?\1/.exec(body)?.slice(0, 1) ?? [];
  }
}

/** A skeleton ends at the opening quote of a string that ends the statement. */
function restOfString(text: string, upToQuote: string): string {
  return /["']$/.test(upToQuote) ? (/^.*/.exec(text.slice(upToQuote.length))?.[0] ?? '') : '';
}
