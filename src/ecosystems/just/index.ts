import { asLine } from '../../shell/shell';
import type { Ecosystem } from '../ecosystem';
import type { Folder } from '../folder';
import { checksAmong, linesOf, type Recipe } from '../shared/recipes';

const FILES = ['justfile', 'Justfile', '.justfile'];
const RECIPE = /^@?([\w-]+)((?:[^:"'\n]|"[^"]*"|'[^']*')*):(?!=)(.*)((?:\n+[ \t]+.*)*)/gm;
const DEFAULT = /([\w-]+)=["']([^"']*)/g;
const ADDS_OPTION = /^if .* \{ *["']-.* else \{ *(?:''|"") *\}$/;
const VARIABLE = /^(?:export +)?([\w-]+) *:= *["'](.*)["'] *$/gm;
/** As the attributes of a recipe name this one. */
const SYSTEMS = process.platform === 'win32' ? ['windows'] : ['unix', process.platform.replace('darwin', 'macos')];

/** `passed` gives the words that a recipe is called with. */
async function recipesIn(
  folder: Folder,
  passed: (recipe: string) => string = () => '',
): Promise<Map<string, Recipe & { takesWords: boolean }>> {
  const text = (await folder.text((await folder.find(...FILES)) ?? '')).replace(/\\\n\s*/g, ' ');
  const variables = new Map([...text.matchAll(VARIABLE)].map(([, name = '', value = '']) => [name, value]));
  const isForHere = ({ index }: RegExpExecArray): boolean => {
    const attributes = /(?:^\[.*\]\n)*(?![^])/m.exec(text.slice(0, index))![0];
    const systems = attributes.match(/\b(?:unix|linux|macos|windows|openbsd)\b/g);
    return !systems || systems.some((system) => SYSTEMS.includes(system));
  };
  const recipes = [...text.matchAll(RECIPE)]
    .filter(isForHere)
    .map(([, name = '', parameters = '', needs = '', body = '']) => {
      // A parameter that is left out has its default, or is empty.
      const given = (word: string): string =>
        (/[*+]/.test(parameters) && passed(name)) ||
        ([...parameters.matchAll(DEFAULT)].find(([, own]) => own === word)?.[2] ?? '');
      const valueOf = (_: string, word: string): string =>
        variables.get(word) ?? (parameters.includes(word) ? given(word) : ADDS_OPTION.test(word) ? '' : '$_');
      const lines = body.replace(/\{\{\s*(.*?)\s*\}\}/g, valueOf).split('\n');
      const recipe = {
        takesWords: !!parameters.trim(),
        needs: needs.replace(/#.*|"[^"]*"/g, '').match(/[\w-]+/g) ?? [],
        lines: lines.map((line) => line.replace(/^[\s@-]+/, '')).filter(Boolean),
      };
      return [name, recipe] as const;
    });
  return new Map(recipes);
}

export const just: Ecosystem = {
  name: 'just',
  markers: FILES,
  detect: async (folder) => checksAmong(await recipesIn(folder), 'just'),
  isFallback: true,
  paths: { config: [/\.?justfile|.*\.just/] },
  commands: {
    programs: /just/,
    async recipesRunBy({ program, args, folder }) {
      const name = program === 'just' && (await folder.find(...FILES));
      if (!name) return undefined;
      const recipes = await recipesIn(folder);
      // The words after a recipe that has parameters are its own.
      const last = args.findIndex((word) => recipes.get(word)?.takesWords);
      const asked = last < 0 ? args : args.slice(0, last + 1);
      const called = await recipesIn(folder, (recipe) => (recipe === args[last] ? asLine(args.slice(last + 1)) : ''));
      const lines = linesOf(called, asked.length ? asked : [...recipes.keys()].slice(0, 1));
      return { file: await folder.locate(name), folder, lines };
    },
  },
};
