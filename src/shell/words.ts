// Reads a shell line just well enough to see which programs it starts, and with what.

import { parse } from 'shell-quote';

const SCRIPT_FOLDER = /"?\$\(dirname [^)]*\)"?\//g;
/** Stands for `$` while a line is parsed, so that variables stay as they are written. */
const DOLLAR = '\ue000';
const REDIRECTION = /^&?[<>]+[&|-]?$/;

/** The words of each command in a shell line, without quotes, comments and redirections. */
export function simpleCommands(line: string): string[][] {
  const prepared = line
    .replace(/\\\r?\n/g, ' ')
    .replace(SCRIPT_FOLDER, '**/')
    // To cmd, such a backslash is part of a path.
    .replace(/\\+(?=[\w.])/g, '/')
    .replace(/(?<=\s)\d(?=[<>])/g, '')
    .replaceAll('$', DOLLAR)
    // The parser takes a line break for a space.
    .replaceAll('\n', '\n;');
  const commands: string[][] = [[]];
  let isTarget = false;
  for (const entry of parse(prepared)) {
    const word = typeof entry === 'string' ? entry : 'pattern' in entry ? entry.pattern : undefined;
    if (word !== undefined && !isTarget) commands.at(-1)?.push(word.replaceAll(DOLLAR, '$').replaceAll('\n;', '\n'));
    const operator = word === undefined && typeof entry !== 'string' && 'op' in entry ? entry.op : '';
    isTarget = REDIRECTION.test(operator);
    if (operator && !isTarget) commands.push([]);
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
