import { textOf, type FileChange } from '../patch/change';
import { sha256 } from '../workspace/hash';
import { essenceOf } from './same-state';
import { languageOf, tokenize } from './tokens';

/** Comments that a compiler or a test runner acts on. */
const DIRECTIVE = /^(?:\/\/[/!]|\/\*!|#!|\/\/go:|\/\/ ?\+build)|@\w|coding[:=]|frozen_string|[Oo]utput:|#include/;
/** Files in which spacing may be data, or in which the tokens may be misread. */
const SPACING_COUNTS = /\.(?:[jt]sx|vue|svelte|php|sh|bash|zsh|rb|pl|ya?ml|toml|ini|cfg)$/i;

/**
 * Names what the code means after these net changes. Two states have the same key only if they differ in nothing but
 * plain comments, blank lines and spacing within a line. Where that is in doubt, they differ.
 */
export function meaningKey(changes: readonly FileChange[]): string {
  const meanings = changes.flatMap(({ path, before, after }) => {
    const [old, now] = [before, after].map((bytes) => bytes && meaningOf(path, bytes));
    return old === now ? [] : [JSON.stringify([path, now])];
  });
  return sha256(Buffer.from(meanings.sort().join('\n')));
}

function meaningOf(path: string, bytes: Uint8Array): string {
  const [text, language] = [textOf(bytes), languageOf(path)];
  if (language === 'text' || /\.jsonc?$|_test\.go$/i.test(path) || text.includes('\ufffd')) return sha256(bytes);
  const keepsSpacing = SPACING_COUNTS.test(path);
  const parts: string[] = language === 'python' ? [essenceOf(path, text)] : [];
  let [end, wasMark] = [0, false];
  for (const { kind, text: word, start } of tokenize(text, language)) {
    const gap = text.slice(end, start);
    const isKept = kind !== 'comment' || DIRECTIVE.test(word);
    // A line break can end a statement, and two marks that touch can be one operator.
    if (gap.includes('\n') && parts.length && parts.at(-1) !== '\n') parts.push('\n');
    if (isKept && keepsSpacing) parts.push(gap.slice(gap.lastIndexOf('\n') + 1));
    else if (isKept && kind === 'mark' && wasMark && !gap && /[^()[\]{},;]/.test(word)) parts.push('');
    if (isKept) parts.push(word);
    [end, wasMark] = [start + word.length, kind === 'mark' && /[^()[\]{},;]/.test(word)];
  }
  return parts.join('\0').replace(/^\n\0|\0\n$/g, '');
}
