// What a test writer may know of source code. Only what is recognised as a declaration is kept, so a doubt hides.
import { type Block, Outline } from './outline';

const IMPORT =
  /^(import\b|from \S+ import\b|package\b|(pub(\(\w+\))? )?(use\b|mod \w+;)|using\b|#include\b|export (type )?[{*])/;
const REQUIRE = /^((const|let|var) [^=]+|(module\.)?exports[.\w]* *)= *require\(" *\)[.\w]*;?$/;
const EXPORTED_NAMES = /^((module\.)?exports[.\w]* *= *|export default )([A-Za-z_$][\w$.]*|\{[\w$\s,:.]*\});?$/;
const EXPORTED_OBJECT = /^(module\.exports *=|export default|export const \w+ *=) *\{ *\n/;
const EXPORTED_FUNCTION = /^(export default|module\.exports *=) *(async )?(function\b|\()/;
const TYPE_ONLY = /^(export |declare |pub(\(\w+\))? )*(type|interface|struct|(const )?enum)\b/;
const MEMBER = /^[\w$<>,.?[\] ]+([:=;]|$|\(.*\).*;$)/;
const STATEMENT = /^(return|if|for|while|try|throw|raise|with|assert|await|del|print|pass)\b/;
const SCRIPT_DECLARATION = /^\s*(class|module|def|function|sub) [\w:.?!]+(\([^)]*\))?/;

/** Undefined for a file that is not source code. */
export function publicSignatures(path: string, text: string): string | undefined {
  const outline = new Outline(path, text);
  if (!outline.language) return undefined;
  if (outline.language !== 'script') return new Digest(outline).of().join('\n');
  return outline.lines.flatMap((line) => SCRIPT_DECLARATION.exec(line)?.[0] ?? []).join('\n');
}

class Digest {
  private readonly isPython: boolean;
  /** The names in a JavaScript file's exports; undefined where it has none, as in a script. */
  private readonly exported?: Set<string>;

  constructor(private readonly outline: Outline) {
    this.isPython = outline.language === 'python';
    const exports = outline.blocks().flatMap((block) => {
      const code = this.codeOf(block);
      if (!/^(export|module\.exports)/.test(code)) return [];
      return [block.kind === 'statement' ? code : ''];
    });
    if (exports.length) this.exported = new Set(exports.join(' ').match(/[\w$]+/g));
  }

  of(parent?: Block): string[] {
    return this.outline.blocks(parent).flatMap((block) => {
      const code = this.codeOf(block);
      // Tests inside a source file are the test writer's to extend.
      if (block.kind === 'test' && this.outline.language === 'rust') return this.outline.textOf(block);
      if ([IMPORT, REQUIRE, EXPORTED_NAMES].some((form) => form.test(code))) return this.whole(block);
      const declaration = this.isPublic(block, code, parent) ? this.declaration(block, code, parent) : [];
      const comments = this.outline.lines.slice(block.start - 1, block.head - 1).filter((line) => line.trim());
      return declaration.length ? [...comments, ...declaration] : [];
    });
  }

  private declaration(block: Block, code: string, parent?: Block): string[] {
    const { outline, isPython } = this;
    const opening = outline.code[block.head - 1] ?? '';
    const closer = `${/^\s*/.exec(opening)?.[0]}}`;
    // In the languages left out here, a type can hold code.
    if (/^(javascript|go|rust)$/.test(outline.language ?? '') && TYPE_ONLY.test(code)) return [this.whole(block)];
    if (EXPORTED_OBJECT.test(code)) return [opening, ...this.of(block), closer];
    if (block.kind === 'container') {
      const head = isPython ? [this.signature(block, ''), ...this.docstring(block)] : [this.signature(block, ' {')];
      return [...head, ...this.of(block), ...(isPython ? [] : [closer])];
    }
    if (block.kind !== 'statement' || EXPORTED_FUNCTION.test(code)) {
      return isPython ? [this.signature(block, ' ...'), ...this.docstring(block)] : [this.signature(block, ' { … }')];
    }
    if (STATEMENT.test(code) || !(block.name || (parent && MEMBER.test(opening.trim())))) return [];
    // After a colon comes a type in a class, but a value in an object.
    const [, declared = '', value] =
      (parent?.kind === 'statement' ? /^([^=:{"(]*)(.?)/ : /^([^={"]*)(.?)/).exec(opening) ?? [];
    return [declared.trimEnd() + (value ? ' = …' : '')];
  }

  private isPublic({ name, kind }: Block, code: string, parent?: Block): boolean {
    const { language } = this.outline;
    if (/^(private |#)/.test(code) || /^_(?!_\w+__$)/.test(name ?? '')) return false;
    if (language === 'go') return /^[A-Z]/.test(name ?? '');
    if (language === 'rust') {
      const inTrait = !!parent && /\btrait\b| for /.test(this.outline.code[parent.head - 1] ?? '');
      return /^(pub|impl)\b/.test(code) || (inTrait && kind === 'function');
    }
    if (language !== 'javascript' || parent || !this.exported) return true;
    return /^(export|module\.exports)/.test(code) || this.exported.has(/^([\w$]+)\./.exec(code)?.[1] ?? name ?? '');
  }

  /** Up to where the body starts: the first brace, arrow or (in Python) colon that no bracket encloses. */
  private signature({ head, end }: Block, elision: string): string {
    const code = this.outline.codeOf({ start: head, end });
    const text = this.outline.textOf({ start: head, end });
    let depth = 0;
    for (const { 0: token, index } of code.matchAll(/=>|=(?<=\) ?=)|[()[\]{}:;]/g)) {
      if (depth === 0 && token === ';') return text.slice(0, index + 1);
      if (depth === 0 && (this.isPython ? token === ':' : /^(\{|=>?)$/.test(token))) {
        return text.slice(0, token === '{' ? index : index + token.length).trimEnd() + elision;
      }
      if ('([{'.includes(token)) depth++;
      else if (')]}'.includes(token)) depth--;
    }
    return /^[^(={\n]*/.exec(text)?.[0] ?? '';
  }

  private docstring({ headEnd, end }: Block): string[] {
    const body = this.outline.textOf({ start: headEnd + 1, end });
    return /^\s*r?("""|''')[^]*?\1/.exec(body)?.slice(0, 1) ?? [];
  }

  /** To its last line of code, without the comments that may follow. */
  private whole(block: Block): string {
    return this.outline.textOf({ start: block.head, end: block.head + this.codeOf(block).split('\n').length - 1 });
  }

  private codeOf({ head, end }: Block): string {
    return this.outline.codeOf({ start: head, end }).trim();
  }
}
