import { depthChange } from '../ecosystems/shared/token-lists';
import { textOf, type FileChange } from '../patch/change';
import { sha256 } from '../workspace/hash';
import { syntaxOf } from './languages';
import { forEachToken } from './tokens';

/** Names the state that net changes lead to. States that differ only in comments or spacing have the same key. */
export function stateKey(changes: readonly FileChange[]): string {
  const essentials = changes.flatMap(({ path, before, after }) => {
    const [old, now] = [before, after].map((bytes) => bytes && hashOfEssence(path, bytes));
    return old === now ? [] : [JSON.stringify([path, now])];
  });
  return sha256(Buffer.from(essentials.sort().join('\n')));
}

/** The key is asked for after every patch, when most files are as they were. */
const known = new WeakMap<Uint8Array, { path: string; hash: string }>();

function hashOfEssence(path: string, bytes: Uint8Array): string {
  const earlier = known.get(bytes);
  if (earlier?.path === path) return earlier.hash;
  const text = textOf(bytes);
  // Decoding makes all bytes that are not UTF-8 look alike.
  const essence = essenceOf(path, text.includes('\ufffd') ? Buffer.from(bytes).toString('latin1') : text);
  const hash = sha256(Buffer.from(essence));
  known.set(bytes, { path, hash });
  return hash;
}

/** The tokens of a file, with its nesting where indentation carries meaning. */
export function essenceOf(path: string, source: string): string {
  const text = source.replaceAll('\r\n', '\n');
  const language = syntaxOf(path);
  const words: string[] = [];
  const indents: number[] = [];
  let depth = 0;
  let end = -1;
  forEachToken(text, language, (token) => {
    if (token.kind === 'comment') return;
    if (language.indentationCounts && depth <= 0 && (end < 0 || text.slice(end, token.start).includes('\n'))) {
      const indent = token.start - text.lastIndexOf('\n', token.start) - 1;
      while ((indents.at(-1) ?? -1) >= indent) indents.pop();
      words.push(`\n${indents.push(indent)}`);
    }
    words.push(token.text);
    depth += depthChange(token);
    end = token.start + token.text.length;
  });
  return words.join(' ');
}
