import { UserError } from '../events/errors';

export type Shell = 'sh' | 'cmd';

export const LOCAL_SHELL: Shell = process.platform === 'win32' ? 'cmd' : 'sh';

/** Makes `word` reach a program as one argument, unchanged. */
export function quote(word: string, shell: Shell): string {
  if (shell === 'sh') return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  if (/^[\w@+:./\\-]+$/.test(word)) return word;
  if (/[\r\n]/.test(word)) throw new UserError(`cmd cannot pass ${JSON.stringify(word)}, which holds a line break.`);
  // A doubled quote keeps cmd inside the string. Only outside of one can a caret stop `%` from naming a variable.
  const inQuotes = (part: string): string => `"${part.replace(/(\\+)(?="|$)/g, '$1$1').replaceAll('"', '""')}"`;
  return word.split('%').map(inQuotes).join('^%');
}

/** The words as one line for sh. */
export const asLine = (words: readonly string[]): string => words.map((word) => quote(word, 'sh')).join(' ');

/** Puts `values` in place of `{files}` or `{tests}`. Quotes right around the placeholder are dropped. */
export function fillPlaceholder(
  template: string,
  name: 'files' | 'tests',
  values: readonly string[],
  shell: Shell,
): string {
  // Several tools read `@name` as a file of further options.
  const words = values.map((value) => quote(/^[-+@]/.test(value) ? `./${value}` : value, shell));
  return template.replace(new RegExp(`(["']?)\\{${name}\\}\\1`, 'g'), () => words.join(' '));
}

/**
 * The commands of `a && b`, each as its words with their quotes left on.
 * Undefined for a line with any other shell syntax, which is not safe to take apart.
 */
export function splitCommands(line: string): string[][] | undefined {
  const commands: string[][] = [[]];
  for (const [token, word] of line.trim().matchAll(/((?:'[^']*'|"[^"$`]*"|[^\s'"$`&|;<>()#])+)|&&|[^ \t]/g)) {
    if (word) commands.at(-1)?.push(word);
    else if (token === '&&') commands.push([]);
    else return undefined;
  }
  return commands.every((words) => words.length) ? commands : undefined;
}
