import { operandsOf, options, valuesOf } from '../../shell/words';
import type { Commands } from '../call';
import { FOLDER_OPTION } from '../shared/calls';

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** Both sides of a conditional are read. */
const NOT_PART_OF_A_RULE = /^ *(?:#|(?:ifn?eq|ifn?def|else|endif)\b).*\n/gm;

/** Its arguments are no targets, as in `$(shell find lib test)`. */
const FUNCTION = /\$\((?:shell|wildcard) [^)]*\)/g;

const ON_WORDS =
  /(?<!\$)\$\((?:(?:not)?dir|(?:abs|real)path|(?:first|last)word|wildcard|(?:pat)?subst|filter(?:-out)?|add(?:pre|suf)fix|basename|sort|strip) [^()]*\)/g;

const TAKES_VALUE = options('-[CfIoW] --directory --file --makefile');

export const recipesRunBy: Commands['recipesRunBy'] = async ({ program, args, folder: start }) => {
  if (!/^g?make$/.test(program)) return undefined;
  const folder = start.at(valuesOf(args, FOLDER_OPTION)[0] ?? '.');
  const name = valuesOf(args, options('-f --file --makefile'))[0] ?? (await folder.find(...MAKEFILES));
  if (!name) return { folder, lines: [] };
  const own = await folder.text(name);
  const makefile = `${own}\n${await folder.text(...includedBy(own))}`;
  const words = operandsOf(args, TAKES_VALUE).filter((word) => !/^\d+$/.test(word));
  return { file: await folder.locate(name), folder, lines: makeRecipes(makefile, words) };
};

/** The files that a makefile includes by a plain name. */
function includedBy(makefile: string): string[] {
  return [...makefile.matchAll(/^[-s]?include +([^$\n]+)$/gm)].flatMap(([, names = '']) => names.trim().split(/\s+/));
}

/** Make works these out itself, so they are no commands of the shell's. */
function withoutFunctions(line: string): string {
  const next = line.replace(ON_WORDS, '$$_');
  return next === line ? line : withoutFunctions(next);
}

/** The recipe lines that `make` would run for these words, which are targets and variables, prerequisites first. */
function makeRecipes(makefile: string, words: readonly string[]): string[] {
  const text = makefile.replaceAll('\\\n', ' ').replace(NOT_PART_OF_A_RULE, '');
  const variables = new Map([['MAKE', 'make']]);
  for (const [, name = '', sign, value = ''] of text.matchAll(/^(?:export +)?(\w+) *([:?+]*)= *((?:\\#|[^#\n])*)/gm))
    variables.set(name, sign === '+' ? `${variables.get(name) ?? ''} ${value}` : value);
  for (const [, name = '', value = ''] of words.join('\n').matchAll(/^(\w+)=(.*)/gm)) variables.set(name, value);
  const expand = (line: string, depth = 3): string =>
    line.replace(/\$[({](\w+)[)}]/g, (_, name: string) => (depth ? expand(variables.get(name) ?? '', depth - 1) : ''));
  const rules = [...text.matchAll(/^([^\s.#:=][^:=\n]*)::?(?![:=])([^;\n]*);?(.*(?:\n+\t.*)*)/gm)].map(
    ([, names = '', needs = '', recipe = '']) => ({ names: expand(names).trim().split(/\s+/), needs, recipe }),
  );

  const reached = new Set<string>();
  function linesOf(target: string): string[] {
    if (reached.has(target)) return [];
    reached.add(target);
    return rules
      .filter(({ names }) => names.includes(target))
      .flatMap(({ needs, recipe }) => [
        ...(expand(needs.replace(/#.*/, '')).replace(FUNCTION, '').match(/\S+/g) ?? []).flatMap(linesOf),
        ...recipe
          .split('\n')
          .map((line) => withoutFunctions(expand(line).replaceAll('$(shell ', '$(')).replace(/^[\s@+-]+/, '')),
      ]);
  }
  const named = words.filter((word) => !word.includes('='));
  return (named.length ? named : (rules[0]?.names ?? [])).flatMap(linesOf).filter(Boolean);
}
