import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { byLine } from '../shared/calls';

export const elixir: Ecosystem = {
  name: 'elixir',
  languages: [{ name: 'elixir', extensions: ['ex', 'exs'], comment: '#', spacingCounts: true, closer: 'end' }],
  markers: ['mix.exs'],
  detect: () => [{ name: 'test', kind: 'test', command: 'mix test' }],
  paths: {
    tests: [/.*_(?:tests?|spec)\.exs/],
    manifests: [/mix\.(?:exs|lock)/],
    config: [/\.(?:formatter|credo)\.exs|test\.exs/],
    outputFolders: [/_build|deps/],
  },
  tools: [
    {
      name: 'mix',
      kindOf: byLine({ test: /^mix test /, lint: /^mix (?:credo|format) /, build: /^mix compile / }),
      rewrites: [{ call: /^mix format /, unless: options('--check-formatted --dry-run'), add: ['--check-formatted'] }],
    },
  ],
  dependencies: { declaredIn: /mix\.exs/ },
};
