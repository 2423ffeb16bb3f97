// What a test writer may know of source code. Only what is recognised as a declaration is kept, so a doubt hides.
import type { Entry, Exposure } from '../ecosystems/language';
import { languageOf } from './languages';
import { type Block, Outline } from './outline';

const PRIVATE = /^(?:\w+ )?private |^#(?!include)/;
const PRIVATE_NAME = /^_(?!_\w+__$|_construct$)/;
const PARAMETERS = String.raw`(?: ?<[^<>\n]*>)?(?:\((?:[^(){}]|\([^(){}]*\))*\))?`;
const RESULT_TYPE = String.raw`(?: ?-> ?[\w<>?[\], .&]*[\w>?\]]|: [A-Z][\w<>?., ]*[\w>?](?= ?[{=]))?`;

/** Undefined for a file that is not source code. */
export function publicSignatures(path: string, text: string): string | undefined {
  return languageOf(path) && digest(new Outline(path, text)).join('\n').replaceAll('\r', '');
}

function digest(outline: Outline, parent?: Block): string[] {
  const blocks = outline.blocks(parent);
  const entries = blocks.map((block) => entryOf(outline, block));
  const exposures = outline.language.exposure?.(entries, parent && entryOf(outline, parent));
  return blocks.flatMap((block, index) => {
    const exposure = exposures?.[index] ?? 'signature';
    const isPrivate = PRIVATE.test(entries[index]?.code ?? '') || PRIVATE_NAME.test(block.name ?? '');
    if (exposure === 'hidden' || (isPrivate && exposure !== 'whole')) return [];
    const lines = declaration(outline, block, exposure);
    return lines.length
      ? [...outline.lines.slice(outline.commentAbove(block.first) - 1, block.head - 1), ...lines]
      : [];
  });
}

function entryOf(outline: Outline, { parsed, name, kind, head, end }: Block): Entry {
  const code = parsed ? outline.skeleton.slice(parsed.from, parsed.to) : outline.codeOf({ start: head, end });
  return { type: parsed?.type, name, kind, code: code.trim() };
}

function declaration(outline: Outline, block: Block, exposure: Exposure): string[] {
  const { kind, name, head } = block;
  const parsed = block.parsed?.hasError ? undefined : block.parsed;
  const { hasDocstrings, closer } = outline.language;
  const indent = /^\s*/.exec(outline.lines[head - 1] ?? '')?.[0] ?? '';
  if (exposure === 'whole' && (parsed === block.parsed || kind === 'test')) {
    return [
      parsed
        ? indent + outline.text.slice(parsed.from, parsed.to).trimEnd()
        : outline.textOf({ ...block, start: head }),
    ];
  }
  if (exposure === 'members') {
    const opening = outline.code[head - 1]?.trimEnd() ?? '';
    return [opening, ...digest(outline, block), indent + (closer ?? (opening.endsWith('(') ? ')' : '}'))];
  }
  if (!name && !parsed?.rest) return [];
  const signature = parsed ? indent + outline.text.slice(parsed.from, parsed.cut) : guessedSignature(outline, block);
  if (parsed && !parsed.rest) return [signature];
  if (kind === 'statement' && parsed?.rest !== 'body') return [`${signature}${parsed ? '' : ' ='} …`];
  const members = kind === 'container' ? digest(outline, block) : undefined;
  if (hasDocstrings) return [signature + (members ? '' : ' ...'), ...docstring(outline, block), ...(members ?? [])];
  if (closer) return members ? [signature, ...members, indent + closer] : [`${signature} … ${closer}`];
  return members ? [`${signature} {`, ...members, `${indent}}`] : [`${signature} { … }`];
}

/** With no tree: up to the name, and then only what looks like parameters and a type. */
function guessedSignature(outline: Outline, { head, end, name = '', kind }: Block): string {
  const range = { start: head, end: Math.min(end, head + 30) };
  const rest = kind === 'statement' ? '' : PARAMETERS + RESULT_TYPE;
  const pattern = new RegExp(String.raw`^[^=\n{]*?(?<![\w$])${name.replaceAll('$', '\\$')}(?![\w$])${rest}`);
  const signature = outline.textOf(range).slice(0, pattern.exec(outline.codeOf(range))?.[0].length ?? 0);
  return signature + (outline.language.hasDocstrings && rest ? ':' : '');
}

function docstring(outline: Outline, { headEnd, end }: Block): string[] {
  return /^\s*r?("""|''')[^]*?\1/.exec(outline.textOf({ start: headEnd + 1, end }))?.slice(0, 1) ?? [];
}
