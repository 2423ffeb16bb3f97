import { delimiter, join } from 'node:path';
import { asLine } from '../../shell/shell';
import { valuesOf } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { detect, holds } from './detect';
import { lackedBy } from './embeds';
import { goCompiler } from './go-compiler';
import { goTest } from './go-test';
import { golangciLint } from './golangci-lint';
import { languages } from './language';
import { otherTools } from './other-tools';
import { versions } from './versions';

export const go: Ecosystem = {
  name: 'go',
  languages,
  markers: ['go.mod', 'go.work'],
  detect,
  holds,
  lackedBy,
  paths: {
    tests: [/.*_(?:tests?|spec)\.go/],
    manifests: [/go\.(?:mod|sum|work|work\.sum)/],
    config: [/\.golangci\.\w+|staticcheck\.conf/],
  },
  tools: [goTest, goCompiler, golangciLint, ...otherTools],
  commands: {
    programs: /go|golangci-lint/,
    sourceRunBy({ program, args }) {
      if (program !== 'go' || args[0] !== 'run') return undefined;
      const target = args.find((word) => /^\.\.?(?:\/|$)|\.go$/.test(word) && !valuesOf(args, /^-C$/).includes(word));
      return target?.replace(/(?<!\.go)$/, '/*.go');
    },
    recipesRunBy({ program, args, folder }) {
      // It only puts the results into other words.
      const isPlain = program === 'gotestsum' && !args.some((word) => /^(?:tool|--raw-command)$/.test(word));
      const given = args.includes('--') ? args.slice(args.indexOf('--') + 1) : ['./...'];
      return Promise.resolve(isPlain ? { folder, lines: [asLine(['go', 'test', ...given])] } : undefined);
    },
    builds: ({ program, args }) => program === 'go' && args[0] === 'build',
    subcommands: /go mod/,
    onlyLook: /go (?:list|doc|version)/,
  },
  configs: { variables: ['GOFLAGS'] },
  dependencies: {
    vendored: ['go/pkg/mod'],
    sources: ({ env, home }) => [
      { path: env.GOMODCACHE || join(env.GOPATH?.split(delimiter)[0] || join(home, 'go'), 'pkg/mod') },
    ],
    setup: async (folder) => ((await folder.find('go.sum')) ? ['go mod download'] : []),
    fallbackSetup: [{ file: 'go.sum', line: 'go mod download' }],
    programFolders: { onMachine: ['/usr/local/go/bin'] },
    installs: [[/^go (?:get|mod (?:tidy|download))\b/, ['go.mod', 'go.sum']]],
    declaredIn: /go\.(?:mod|work)|\.golangci\.\w+/,
    cacheVariables: { GOCACHE: 'go-build' },
  },
  versions,
  stack: { frames: [/^\s+(\S.*?\.go):(\d+)(?:$|: | \+0x)/] },
};
