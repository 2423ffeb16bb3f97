// Reads a shell line just well enough to see which programs it starts, and with what.

const WORD_OR_BREAK = /(?<!\S)#.*|\d?[<>]+&?\s*[^\s;&|()]+|((?:"[^"]*"|'[^']*'|[^\s;&|()<>"'])+)|([;&|()\n])/g;
const SCRIPT_FOLDER = /"?\$\(dirname [^)]*\)"?\//g;

/** The words of each command in a shell line, without quotes, comments and redirections. */
export function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const [, word, end] of line
    .replace(/\\\r?\n/g, ' ')
    .replace(SCRIPT_FOLDER, '**/')
    .matchAll(WORD_OR_BREAK)) {
    if (end) commands.push([]);
    if (word) commands.at(-1)?.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2').replace(/\\(?=[\w.])/g, '/'));
  }
  return commands.filter((words) => words.length > 0);
}

/** What is given to an option, as `--name value` or `--name=value`. */
export function valuesOf(words: readonly string[], option: RegExp): string[] {
  return words.flatMap((word, index) => {
    const [, name = word, value = words[index + 1]] = /^(-[^=]*)=(.*)$/s.exec(word) ?? [];
    return value !== undefined && option.test(name) ? [value] : [];
  });
}

/** The indexes of the words that are neither options nor the values of those that match `takesValue`. */
export function operandIndexes(words: readonly string[], takesValue: RegExp): number[] {
  const isValue = (index: number): boolean =>
    /^[-+][^=]*$/.test(words[index - 1] ?? '') && takesValue.test(words[index - 1] ?? '');
  return [...words.keys()].filter((index) => !/^[-+]/.test(words[index] ?? '') && !isValue(index));
}

export function operandsOf(words: readonly string[], takesValue: RegExp): string[] {
  return operandIndexes(words, takesValue).map((index) => words[index] ?? '');
}

/** Matches exactly the space-separated options; `*` stands for any ending. */
export function options(list: string): RegExp {
  return new RegExp(`^(${list.trim().replaceAll('*', '.*').split(/\s+/).join('|')})$`);
}
