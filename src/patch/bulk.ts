// Data among the code that no model needs to read: data URIs, runs of base64 and a notebook's outputs.
import { findNodeAtLocation, parseTree } from 'jsonc-parser';

export const BULK_MARK = /\[\d{3,} characters hidden\]/;

const LEAST_LENGTH = 300;
const DATA_URI = /(["'`(])data:[\w.+-]+\/[\w.+-]+(?:;[\w=-]+)*,/g;
const BASE_64 = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{1000,}=*/g;
const URI_ENDS: Record<string, RegExp> = { '"': /\\?"|\n/g, "'": /\\?'|\n/g, '`': /`|\$\{|\n/g, '(': /[)\n]/g };

type Span = [start: number, end: number];

export function isNotebook(path: string): boolean {
  return path.endsWith('.ipynb');
}

/** The text with a mark in place of each such stretch. */
export function withoutBulk(path: string, text: string): string {
  const code = isNotebook(path) ? marking(text, notebookOutputs(text)) : text;
  // A row of one letter, or of digits, is somebody's test.
  return marking(code, dataUris(code)).replace(BASE_64, (run) =>
    /[a-z]/.test(run) && /[A-Z]/.test(run) ? markFor(run.length) : run,
  );
}

function markFor(length: number): string {
  return `[${length} characters hidden]`;
}

function marking(text: string, spans: readonly Span[]): string {
  let [result, done] = ['', 0];
  for (const [start, end] of spans) {
    if (end - start < LEAST_LENGTH) continue;
    result += text.slice(done, start) + markFor(end - start);
    done = end;
  }
  return result + text.slice(done);
}

function dataUris(text: string): Span[] {
  const spans: Span[] = [];
  for (const { index, 0: opening, 1: quote = '' } of text.matchAll(DATA_URI)) {
    const ending = URI_ENDS[quote];
    if (!ending || index < (spans.at(-1)?.[1] ?? 0)) continue;
    const start = (ending.lastIndex = index + opening.length);
    spans.push([start, ending.exec(text)?.index ?? text.length]);
  }
  return spans;
}

/** The insides of the brackets, so that what is left still looks like JSON. */
function notebookOutputs(text: string): Span[] {
  const root = parseTree(text);
  if (!root) return [];
  const cells = findNodeAtLocation(root, ['cells'])?.children ?? [];
  return [
    ...cells.flatMap((cell) => ['outputs', 'attachments'].map((key) => findNodeAtLocation(cell, [key]))),
    findNodeAtLocation(root, ['metadata', 'widgets']),
  ]
    .flatMap((node): Span[] => (node ? [[node.offset + 1, node.offset + node.length - 1]] : []))
    .sort(([a], [b]) => a - b);
}
