import type { Ecosystem } from '../ecosystem';
import { removeBytecode } from './bytecode';
import { dependencies } from './dependencies';
import { MARKERS, detect, holds, toolNamed } from './detect';
import { languages } from './language';
import { mypy } from './mypy';
import { otherTools } from './other-tools';
import { pytestPlugins } from './plugins';
import { commands } from './programs';
import { pyright } from './pyright';
import { pytest } from './pytest';
import { ruff } from './ruff';
import { unittest } from './unittest';
import { versions } from './versions';

export const python: Ecosystem = {
  name: 'python',
  languages,
  markers: MARKERS,
  detect,
  coverageFloor: {
    files: /^(?:pyproject\.toml|setup\.cfg|(?:tox|pytest)\.ini|\.coveragerc)$/,
    isSet: /^[\w. ]*fail[_-]under *= *[1-9]/m,
    inCommand: /--cov\b/,
    inSettings: /^ *addopts *=.*(?:\n(?:[ \t].*)?)*?--cov\b/m,
  },
  holds,
  launch: async (program, folder, hints) => (await toolNamed(program, folder, hints)).run,
  needsNoMarker: true,
  paths: {
    tests: [/tests?\.py|test_.*\.py|.*_(?:tests?|spec)\.py|conftest\.py|.*\.ambr/],
    manifests: [
      /(?:poetry|uv|pdm|pipfile)\.lock|pylock\.toml|pyproject\.toml|setup\.(?:py|cfg)|pipfile|environment\.ya?ml/,
      /(?:.*[-_])?(?:requirements|constraints)(?:[-_.].*)?\.(?:txt|in)/,
    ],
    manifestsIn: [{ folder: /requirements/, name: /[^/]+\.(?:txt|in)/ }],
    config: [
      /\.?(?:pytest|tox|mypy)\.(?:ini|toml)|\.?(?:ruff|uv)\.toml|\.flake8|pylintrc|\.python-version/,
      /\.(?:pylint|coverage)(?:rc|ignore)(?:\..*)?|pyrightconfig\.jsonc?|\.?(?:mypy|pyright)-baseline\.\w+/,
      /conftest\.py|noxfile\.py|manage\.py|(?:site|user)customize\.py|.*\.pth/,
    ],
    outputFolders: [/\.\w+_cache|\.hypothesis|\.tox|\.nox|htmlcov/],
  },
  tools: [pytest, unittest, ruff, mypy, pyright, ...otherTools],
  commands,
  configs: {
    names: /\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini/,
    variables: ['PYTEST_ADDOPTS'],
    loading: [{ config: /pytest|pyproject\.toml|\.(?:cfg|ini)$/ }],
    loadedFiles: pytestPlugins,
  },
  dependencies,
  versions,
  stack: {
    frames: [/^\s*(?:E\s+)?File "(.+)", line (\d+)/, /^(\S.*?\.py):(\d+):(?: in \S+| [\w.]+)?$/],
    outermostFirst: /\.py$/,
  },
  clearCache: removeBytecode,
};
