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

/** A file, or `ranges` of it in order. Between two of them, a line says what is left out. */
export function frameFile(file: SourceFile, ranges?: readonly LineRange[], tag = 'file'): string {
  const about = { path: file.path, view: file.signaturesOnly ? 'public signatures' : undefined };
  if (!ranges) return frame(tag, about, file.text);
  const lines = linesOf(file.text);
  const parts = ranges.map(({ start, end }, index) => {
    const gap = index ? gapMark({ start: (ranges[index - 1]?.end ?? 0) + 1, end: start - 1 }) : '';
    return `${gap}${lines.slice(start - 1, end).join('\n')}\n`;
  });
  return frame(
    tag,
    { ...about, lines: `${ranges[0]?.start}-${ranges.at(-1)?.end} of ${lines.length}` },
    parts.join(''),
  );
}

export function gapMark({ start, end }: LineRange): string {
  return `[${start}-${end} left out]\n`;
}
