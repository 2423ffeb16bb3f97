import { ECOSYSTEMS } from '../ecosystems/index';
import { anyOf } from '../ecosystems/shared/text';
import type { Shell } from '../shell/shell';

const WORD = { sh: /(?:'[^']*'|"[^"$`\\]*"|[^\s'"$`\\&|;<>()#{}])+/y, cmd: /(?:"[^"%!^]*"|[^\s"%!^&|<>()])+/y };
const SUBCOMMAND = new RegExp(`^(?:${anyOf(ECOSYSTEMS.map(({ commands }) => commands?.subcommands)).source})$`);

/** The words of one command, without their quotes. Undefined with an operator, a substitution, a redirection or a second line. */
export function wordsOf(line: string, shell: Shell): string[] | undefined {
  const words: string[] = [];
  const pattern = WORD[shell];
  for (let rest = line.trim(); rest; rest = rest.slice(pattern.lastIndex).replace(/^[ \t]+/, '')) {
    pattern.lastIndex = 0;
    const word = pattern.exec(rest)?.[0];
    if (!word || /[\r\n]/.test(word)) return undefined;
    words.push(shell === 'sh' ? word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2') : word.replaceAll('"', ''));
  }
  return words.length ? words : undefined;
}

/** Whether `line` is one simple command whose first words are those of `prefix`. */
export function startsWithCommand(line: string, prefix: string, shell: Shell): boolean {
  const [words, first] = [wordsOf(line, shell), wordsOf(prefix, shell)];
  return !!words && !!first && first.every((word, index) => word === words[index]);
}

/** The first words that say what a simple command does, such as `npm install`; all of it where that is unclear. */
export function prefixOf(line: string, shell: Shell): string | undefined {
  if (!wordsOf(line, shell)) return undefined;
  const words = line.trim().split(/[ \t]+/);
  let length = 2;
  while (length < words.length && SUBCOMMAND.test(words.slice(0, length).join(' '))) length++;
  const first = words.slice(0, length);
  const isPlain = first.every((word) => /^[\w@./:\\+][\w@./:\\+-]*$|^-m$/.test(word));
  return isPlain ? first.join(' ') : line.trim();
}
