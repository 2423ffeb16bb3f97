// Where statements and blocks end in the text of a `Code`. Blocks go by indentation, which serves every language.
const LONGEST_STATEMENT = 4000;
/** Minified code is not searched back to the start of its line. */
const LONGEST_LEAD = 200;
const ANNOTATION = /^[ \t]*(?:@|#?\[)(?!.*\b(?:void|fun|fn|function|class) )/;

function lineStart(text: string, index: number): number {
  const from = Math.max(0, index - LONGEST_LEAD);
  const found = text.slice(from, index).lastIndexOf('\n');
  return found < 0 && from > 0 ? index : from + found + 1;
}

const leadAt = (text: string, start: number): string => text.slice(start, start + LONGEST_LEAD);
const indentOf = (line: string): number => line.search(/[^ \t]|$/);

/** Before the next line after `from` that starts a statement, and is indented no further than the line of `opener`. */
export function blockEnd(text: string, opener: number, from: number, limit = text.length): number {
  const indent = indentOf(leadAt(text, lineStart(text, opener)));
  const next = new RegExp(String.raw`\n(?=[ \t]{0,${indent}}(?:[\w@[]|#\[))(?![ \t]*end\b)`);
  const found = text.slice(from, limit).search(next);
  return found < 0 ? limit : from + found;
}

/** The end of the block that a mark opens or annotates; 0 for one that stands alone, and so covers its whole file. */
export function scopeEnd(text: string, mark: number): number {
  let [opener, end] = [lineStart(text, mark), blockEnd(text, mark, mark)];
  const opensBlock = /(?:[{:]|\bdo)\n/.test(text.slice(mark, end));
  if (/^(?!(?:\w+ )?(?!pytestmark|__test__)\w+ = )[\w#](?!\[)/.test(leadAt(text, opener)) && !opensBlock) return 0;
  while (ANNOTATION.test(leadAt(text, opener))) [opener, end] = [end + 1, blockEnd(text, end + 1, end + 1)];
  return end;
}

export function startWithAnnotations(text: string, index: number): number {
  const own = lineStart(text, index);
  if (!/^[\w \t]*$|^[ \t]*[@#[]/.test(text.slice(own, index))) return index;
  const indent = indentOf(leadAt(text, own));
  let start = own;
  for (let at = own; text[at - 1] === '\n';) {
    const line = text.slice(text.lastIndexOf('\n', at - 2) + 1, at - 1);
    at -= line.length + 1;
    // An annotation's arguments may take several lines.
    if (indentOf(line) > indent || /^[\s)\]}]*$/.test(line)) continue;
    if (!ANNOTATION.test(line)) break;
    start = at;
  }
  return start;
}

/** From `index`, or from its receiver, to the end of its statement. It is put on one line, however it was wrapped. */
export function statementAt(text: string, index: number): string {
  const rest = text.slice(index, index + LONGEST_STATEMENT);
  let depth = 0;
  let end = rest.length;
  for (const { 0: mark, index: at } of rest.matchAll(/[()[\]{};]|(?<![.\\=])\n(?!\s*\.)/g)) {
    depth += '([{'.includes(mark) ? 1 : ')]}'.includes(mark) ? -1 : 0;
    if (depth > 0 || (depth === 0 && !';\n'.includes(mark))) continue;
    end = at;
    break;
  }
  const receiver = text.slice(index - 1, index + 1).includes('.') ? text.slice(lineStart(text, index), index) : '';
  const line = (receiver + rest.slice(0, end)).replace(/\\?\s+/g, ' ');
  return line.replace(/(?<=[([{]) |,? (?=[)\]}]|\.\w)/g, '').trim();
}
