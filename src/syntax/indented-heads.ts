// The statements and definitions of a file, from its indentation: rough, but it takes any language and broken code.
import type { Head } from './heads';
import { IN_STRING } from './literals';

const CONTINUES = /^([)\]}{.?:|&+]|(else|elif|except|finally|catch|end|where)\b|(public|private|protected):)/;
const DECORATOR = /^(@[\w.]+\s*(\(.*)?|#\[.*|\[[A-Z].*\])$/;
const CONTAINER = /^(?:[\w@()-]+ )*?(?:class|interface|enum|struct|trait|namespace|\w*module|mod|object|impl) ([\w$]+)/;
const FUNCTIONS = [
  /\b(?:function\b ?\*?|(?:defp?|fn|fun|sub) |func (?:\(.*?\))?) ?(?:[\w<>]+\.)?([\w$]+)/,
  /^(?:\w+ )*(?:[\w$]+\.)*([\w$]+) ?[=:] ?(?:async )?(?:function\b|\(.*=>)/,
  /^(?!(?:if|for|while|switch|when|return|await|new|with|else|try|match)\b)(?:[\w$<>,.:?@[\]]+ |[*&]|\w+::)*([\w$]+) ?\((?!.*(?:=>|\bfunc|")).*\)[^;=(]*\{/,
];
const VALUE = /^(?:\w+ )*(?:[\w$]+\.)*([\w$]+) ?(?::[^=]+)?=(?!=)/;
const LONGEST_OPENING = 30;

export interface Lines {
  /** Without comments or the insides of strings. */
  code: readonly string[];
  /** One of those, short and with single spaces. */
  trimmed(line: number): string;
  opensWithColon: boolean;
}

export function indentedHeads(lines: Lines, from: number, to: number): Head[] {
  const starts = startsBetween(lines, from, to);
  let first: number | undefined;
  return starts.flatMap((head, index) => {
    const end = (starts[index + 1] ?? to + 1) - 1;
    const opening = lines.trimmed(head);
    first ??= head;
    const isEnded = (): boolean =>
      /[};]$/.test(
        lines.code
          .slice(head - 1, end)
          .join('')
          .trimEnd()
          .slice(-1),
      );
    if (DECORATOR.test(opening) && !isEnded() && end < to) return [];

    const opens = lines.opensWithColon ? /:$|= *[[({]$/ : /([{[]|=>|\bdo)$/;
    let headEnd = head;
    while (headEnd < Math.min(end, head + LONGEST_OPENING) && !opens.test(lines.trimmed(headEnd))) headEnd++;
    if (!opens.test(lines.trimmed(headEnd))) headEnd = head;

    const container = CONTAINER.exec(opening)?.[1];
    const name = container ?? FUNCTIONS.map((form) => form.exec(opening)?.[1]).find(Boolean);
    const kind = container ? 'container' : name ? 'function' : 'statement';
    const found: Head = { first, head, headEnd, kind, name: name ?? VALUE.exec(opening)?.[1] };
    first = undefined;
    return found;
  });
}

function startsBetween({ code }: Lines, from: number, to: number): number[] {
  const starts: number[] = [];
  let base = Infinity;
  for (let line = from; line <= to; line++) {
    const text = code[line - 1] ?? '';
    const indent = text.search(/\S/);
    if (indent === -1 || indent > base || text.startsWith(IN_STRING) || CONTINUES.test(text.slice(indent))) continue;
    // A label or a preprocessor line at the margin must not swallow the rest of a body.
    if (base === Infinity || indent > 0 || from === 1) base = indent;
    starts.push(line);
  }
  return starts;
}
