// Ruff's full and concise formats; flake8 prints the latter too.
import { posix } from 'node:path';
import { options, valuesOf } from '../../shell/words';
import type { Call } from '../call';
import type { Folder } from '../folder';
import { ONLY_CHECKS, byLine } from '../shared/calls';
import { parseToml, valueAt } from '../shared/data-files';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const RULE = String.raw`([A-Z]+\d+|[a-z]+(?:-[a-z]+)+(?=:)|unformatted|SyntaxError):? (?:\[\*\] )?(.+)$`;
const CONCISE = new RegExp(String.raw`^(\S.*?\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):(\d+): ${RULE}`);
const HEADING = new RegExp(`^${RULE}`);
const ARROW = /^ +--> (.+\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):(\d+)$/;

const SYNTAX = {
  takesValue: options('--config --select --ignore --extend-* --output-format --exclude --target-version'),
  switches: options('-q --quiet --preview --check --diff --no-*'),
};
const MOST_EXTENDS = 10;
const SETTINGS = ['.ruff.toml', 'ruff.toml', 'pyproject.toml'];

export const ruff: Tool = {
  name: 'ruff',
  kindOf: byLine({ lint: /^ruff (?!(?:clean|server|rule|config|linter|version|analyze|help) )/ }),
  wakesOn: /\.(?:pyi?|ipynb):/,
  read(found) {
    let previous = '';
    return {
      line(text) {
        const heading = previous;
        previous = text;
        if (!text.includes('py')) return;
        const arrow = ARROW.exec(text);
        const [, file, line, column, ...rest] = arrow ?? CONCISE.exec(text) ?? [];
        const [rule, message] = arrow ? (HEADING.exec(heading)?.slice(1) ?? []) : rest;
        if (file && message) found.diagnostic({ at: locationOf(file, line, column), rule, message });
      },
    };
  },
  fix(command) {
    const call = command.read(/^ruff$/, SYNTAX);
    if (call?.targets[0] === 'format') return command.without(/^--(check|diff)$/);
    if (call?.targets[0] !== 'check') return undefined;
    const kept = call.options.filter((word) => !word.startsWith('--no-fix'));
    return [...call.head, 'check', ...kept, '--fix {files}'].join(' ');
  },
  rewrites: [{ call: /^ruff format /, unless: ONLY_CHECKS, add: ['--check'] }],
  againstSettings,
};

/** The options that undo `fix = true` and `fix-only = true`, in the settings or a file that they extend. */
async function againstSettings({ args, folder }: Call): Promise<string[]> {
  if (args.includes('format') || args.includes('--diff')) return [];
  // `--config` takes a file or one setting.
  const given = valuesOf(args, /^--config$/);
  const tables = [
    ...given.map(parseToml),
    ...(await ruffSettings(folder, given)),
    ...(await Promise.all(folder.lineage().map((place) => ruffSettings(place)))).flat(),
  ];
  return ['fix', 'fix-only']
    .filter((key) => tables.some((table) => valueAt(table, key) === true))
    .map((key) => `--no-${key}`)
    .filter((option) => !args.includes(option));
}

/** Its tables in these files of the folder, and in those that they extend. */
export async function ruffSettings(folder: Folder, names = SETTINGS, depth = 0): Promise<unknown[]> {
  const found = names.map(async (name) => {
    if (depth > MOST_EXTENDS || !(await folder.file(name))) return [];
    const whole = parseToml(await folder.text(name));
    const table = name.endsWith('pyproject.toml') ? valueAt(whole, 'tool', 'ruff') : whole;
    const base = valueAt(table, 'extend');
    const bases = typeof base === 'string' ? await ruffSettings(folder.at(posix.dirname(name)), [base], depth + 1) : [];
    return table ? [table, ...bases] : [];
  });
  return (await Promise.all(found)).flat();
}
