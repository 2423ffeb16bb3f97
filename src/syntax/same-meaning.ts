import { textOf, type FileChange } from '../patch/change';
import { sha256 } from '../workspace/hash';
import { syntaxOf, TEXT } from './languages';
import { canParse } from './parser';
import { essenceOf } from './same-state';
import { tokenize } from './tokens';

/** Comments that a compiler or a test runner may act on, in any language. */
const DIRECTIVE = /^(?:\/\/[/!]|\/\*!|#!)|@\w/;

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
  const [text, language] = [textOf(bytes), syntaxOf(path)];
  const isInDoubt = language === TEXT || text.includes('\ufffd') || (!!language.grammar && !canParse(text, language));
  if (isInDoubt || language.commentsCountIn?.test(path)) return sha256(bytes);
  const keepsSpacing = language.spacingCounts;
  const parts: string[] = language.indentationCounts && !keepsSpacing ? [essenceOf(path, text)] : [];
  let [end, wasMark] = [0, false];
  for (const { kind, text: word, start } of tokenize(text, language)) {
    const gap = text.slice(end, start);
    const isKept = kind !== 'comment' || DIRECTIVE.test(word) || !!language.directives?.test(word);
    // A line break can end a statement, and two marks that touch can be one operator.
    if (gap.includes('\n') && parts.length && parts.at(-1) !== '\n') parts.push('\n');
    if (isKept && keepsSpacing) parts.push(gap.slice(gap.lastIndexOf('\n') + 1));
    else if (isKept && kind === 'mark' && wasMark && !gap && /[^()[\]{},;]/.test(word)) parts.push('');
    if (isKept) parts.push(word);
    [end, wasMark] = [start + word.length, kind === 'mark' && /[^()[\]{},;]/.test(word)];
  }
  return parts.join('\0').replace(/^\n\0|\0\n$/g, '');
}
