import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { byLine } from '../shared/calls';

export const elixir: Ecosystem = {
  name: 'elixir',
  languages: [{ name: 'elixir', extensions: ['ex', 'exs'], comment: '#', spacingCounts: true, closer: 'end' }],
  markers: ['mix.exs'],
  detect: async (folder) => [
    { name: 'test', kind: 'test', command: 'mix test' },
    { name: 'format', kind: 'lint', command: 'mix format --check-formatted', optional: true },
    ...((await folder.text('mix.exs')).includes('{:credo,')
      ? [{ name: 'lint', kind: 'lint', command: 'mix credo', optional: !(await folder.find('.credo.exs')) } as const]
      : []),
  ],
  holds: async (parent) => /\bapps_path:/.test(await parent.text('mix.exs')),
  paths: {
    tests: [/.*_(?:tests?|spec)\.exs/],
    manifests: [/mix\.(?:exs|lock)/],
    config: [/\.(?:formatter|credo|dialyzer_ignore)\.exs|test\.exs/],
    outputFolders: [/_build/],
  },
  tools: [
    {
      name: 'mix',
      kindOf: byLine({
        test: /^mix test /,
        lint: /^mix (?:credo|format) /,
        typecheck: /^mix dialyzer /,
        build: /^mix compile /,
      }),
      rewrites: [{ call: /^mix format /, unless: options('--check-formatted --dry-run'), add: ['--check-formatted'] }],
    },
  ],
  dependencies: { declaredIn: /mix\.exs/ },
};
