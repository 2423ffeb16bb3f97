import { parse } from 'shell-quote';
import { ECOSYSTEMS } from '../ecosystems/index';
import { anyOf } from '../ecosystems/shared/text';
import type { Shell } from '../shell/shell';

/** All that a line may hold if its words are to mean just what they say. */
const PLAIN = {
  sh: /^(?:'[^']*'|"[^"$`\\]*"|[ \t]|[^\s'"$`\\&|;<>()#{}])+$/,
  cmd: /^(?:"[^"%!^]*"|[ \t]|[^\s"%!^&|<>()])+$/,
};
const SUBCOMMAND = new RegExp(`^(?:${anyOf(ECOSYSTEMS.map(({ commands }) => commands?.subcommands)).source})$`);

/** The words of one command, without their quotes. Undefined with an operator, a substitution, a redirection or a second line. */
export function wordsOf(line: string, shell: Shell): string[] | undefined {
  const text = line.trim();
  if (!PLAIN[shell].test(text) || /[\r\n]/.test(text)) return undefined;
  // cmd knows only double quotes, and no escapes.
  if (shell === 'cmd') return text.match(/(?:"[^"]*"|[^\s"])+/g)?.map((word) => word.replaceAll('"', ''));
  return parse(text).map((entry) => (typeof entry === 'string' ? entry : 'pattern' in entry ? entry.pattern : ''));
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
