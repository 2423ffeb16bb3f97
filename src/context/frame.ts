import type { LineRange } from '../events/messages';
import type { SourceFile } from './reader';
import { linesOf } from './text';

/**
 * Encloses text that is not ours. Escaping it would spoil the model's quotations, so the tag is renamed instead,
 * until nothing in the text can close it.
 */
export function frame(tag: string, attributes: Record<string, string | undefined>, text: string): string {
  const closers = new Set(Array.from(text.matchAll(/<\s*\/\s*([\w-]+)/g), (match) => match[1]?.toLowerCase()));
  let name = tag;
  for (let serial = 2; closers.has(name); serial++) name = `${tag}-${serial}`;
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}=${JSON.stringify(value).replaceAll('<', '\\u003c')}`,
  );
  return `<${name}${written.join('')}>\n${text.replace(/\n$/, '')}\n</${name}>`.toWellFormed();
}

/** Each range has a frame of its own, so that whatever is inside one is in the file exactly. */
export function frameFile(file: SourceFile, ranges?: readonly LineRange[], tag = 'file'): string {
  const about = { path: file.path, view: file.signaturesOnly ? 'public signatures' : undefined };
  if (!ranges) return frame(tag, about, file.text);
  const lines = linesOf(file.text);
  return ranges
    .map(({ start, end }) =>
      frame(
        tag,
        { ...about, lines: `${start}-${end} of ${lines.length}` },
        `${lines.slice(start - 1, end).join('\n')}\n`,
      ),
    )
    .join('\n');
}
