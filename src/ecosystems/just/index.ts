import type { Ecosystem } from '../ecosystem';
import type { Folder } from '../folder';
import { checksAmong, linesOf, type Recipe } from '../shared/recipes';

const FILES = ['justfile', 'Justfile', '.justfile'];
const RECIPE = /^@?([\w-]+)((?:[^:"'\n]|"[^"]*"|'[^']*')*):(?!=)(.*)((?:\n+[ \t]+.*)*)/gm;
const VARIABLE = /^(?:export +)?([\w-]+) *:= *["'](.*)["'] *$/gm;
/** As the attributes of a recipe name this one. */
const SYSTEMS = process.platform === 'win32' ? ['windows'] : ['unix', process.platform.replace('darwin', 'macos')];

async function recipesIn(folder: Folder): Promise<Map<string, Recipe>> {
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
      // A parameter that may be left out is empty.
      const valueOf = (_: string, word: string): string =>
        variables.get(word) ?? (parameters.includes(word) ? '' : '$_');
      const lines = body.replace(/\{\{\s*(.*?)\s*\}\}/g, valueOf).split('\n');
      const recipe = {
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
      const lines = linesOf(recipes, args.length ? args : [...recipes.keys()].slice(0, 1));
      return { file: await folder.locate(name), folder, lines };
    },
  },
};
