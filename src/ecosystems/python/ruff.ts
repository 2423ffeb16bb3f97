// Ruff's full and concise formats; flake8 prints the latter too.
import { options, valuesOf } from '../../shell/words';
import type { Call } from '../call';
import { ONLY_CHECKS, byLine } from '../shared/calls';
import { withoutComments } from '../shared/settings-text';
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
  const given = valuesOf(args, /^--config$/);
  let settings = [...given, await folder.text(...given)].join('\n');
  for (const place of folder.lineage()) {
    const own = await place.text(...SETTINGS);
    const bases = [...own.matchAll(/^\s*extend\s*=\s*["'](.+?)["']/gm)].map(([, name = '']) => name);
    settings += `\n${own}\n${await place.text(...bases)}`;
  }
  return ['fix', 'fix-only']
    .filter((key) => new RegExp(`(?<![\\w-])${key}["']?\\s*=\\s*true`).test(withoutComments(settings)))
    .map((key) => `--no-${key}`)
    .filter((option) => !args.includes(option));
}
