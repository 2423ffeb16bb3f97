// Reads shell lines, package scripts and makefiles just well enough to see which programs they start.
import { parse } from 'jsonc-parser';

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
    if (!word) continue;
    const plain = word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2').replace(/\\(?=[\w.])/g, '/');
    commands.at(-1)?.push(...(/^(--[\w-]+)=(.*)$/.exec(plain)?.slice(1) ?? [plain]));
  }
  return commands.filter((words) => words.length > 0);
}

/** The scripts that the words name, such as `test` or `lint:*`, with their pre and post scripts. */
export function packageScripts(manifest: string, words: readonly string[]): string[] {
  const { scripts } = (parse(manifest) ?? {}) as { scripts?: Record<string, unknown> };
  const wanted = words.map((word) => (word === 't' ? 'test' : word.replace(/^npm:/, '')));
  const isWanted = (name: string): boolean =>
    wanted.some((word) => (/:\*+$/.test(word) ? name.startsWith(word.replace(/\*+$/, '')) : name === word));
  return Object.entries(scripts ?? {}).flatMap(([name, script]) =>
    typeof script === 'string' && (isWanted(name) || isWanted(name.replace(/^(pre|post)/, ''))) ? [script] : [],
  );
}

/** The recipe lines of the targets, or of the first one, and of all that they depend on. */
export function makeRecipes(makefile: string, targets: readonly string[]): string[] {
  const text = makefile.replaceAll('\r', '').replaceAll('\\\n', ' ');
  const variables = new Map([['MAKE', 'make']]);
  for (const [, name = '', value = ''] of text.matchAll(/^(\w+) *[:?]?= *(.*)/gm)) variables.set(name, value);
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name) ?? '');
  const rules = [...text.matchAll(/^([^\s.#:=][^:=\n]*):(?!=)(.*)((?:\n+\t.*)*)/gm)].map(
    ([, names = '', needs = '', recipe = '']) => ({
      names: names.trim().split(/\s+/),
      needs: expand(needs).split(/\s+/),
      lines: recipe.split('\n').map((line) => expand(expand(line)).replace(/^[\s@+-]+/, '')),
    }),
  );
  const named = targets.filter((target) => !target.includes('='));
  const reached = new Set(named.length ? named : rules[0]?.names);
  const lines: string[] = [];
  for (const target of reached) {
    for (const rule of rules.filter(({ names }) => names.includes(target))) {
      rule.needs.forEach((need) => reached.add(need));
      lines.push(...rule.lines.filter(Boolean));
    }
  }
  return lines;
}
