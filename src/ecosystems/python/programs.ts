import { options } from '../../shell/words';
import type { Commands } from '../call';
import { tasksRunBy } from './tasks';

const MANAGERS = ['uvx', 'uv run', 'poetry run', 'pipenv run', 'pdm run', 'hatch run'];
const MANAGER_VALUES = options(
  '-[pw] --python --with* --from --group --only-group --extra --package --project --directory --env-file',
);

export const commands: Commands = {
  programs: /uv|poetry|python3?|pytest|tox|nox|ruff|mypy/,
  wrappers: Object.fromEntries(MANAGERS.map((name) => [name, MANAGER_VALUES])),
  launchers: /uv|poetry|pipenv|--frozen|--locked|--no-sync|--offline|-m|-W\w+|(.*[\\/])?(python[\d.]*|py)(\.exe)?/,
  interpreters: [
    {
      names: /^(?:python[\d.]*|pypy[\d.]*|py|coverage|\$PYTHON\w*)$/,
      runsNoFile: options('-[bBEIOsSu]{0,4}c report xml html lcov json combine erase'),
      takesValue: options('-[WX] --source --include --omit --rcfile'),
      variablesFor(own): Record<string, string> {
        const filters = own.flatMap((word, index) =>
          own[index - 1] === '-W' ? word : (/^-W(.+)/.exec(word)?.[1] ?? []),
        );
        return filters.length ? { PYTHONWARNINGS: filters.join() } : {};
      },
      endings: ['/__main__.py'],
      module: {
        option: /^-[bBEIOsSu]*m(.*)$/,
        files: (name) => ['.py', '/__main__.py'].map((ending) => name.replaceAll('.', '/') + ending),
        roots: ['.', 'src'],
      },
      implied: { file: /\.py$/, program: 'python' },
    },
  ],
  codeFiles: /py/,
  recipesRunBy: tasksRunBy,
  withoutInstall: ({ program, ownArgs }) =>
    program === 'uv' && ownArgs[0] === 'run' && !ownArgs.includes('--no-sync') ? { UV_NO_SYNC: '1' } : undefined,
  subcommands: /(?:uv|poetry|pipenv|pdm) (?:run|exec|pip)|\S*python[\d.]* -m(?: pip)?/,
  onlyLook: /(?:\S*python[\d.]* -m )?pip3? (?:list|show|freeze)/,
};
