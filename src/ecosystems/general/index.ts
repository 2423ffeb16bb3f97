// The shell, and the conventions and tools that belong to no one language.
import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { ANY_LOADING } from '../javascript/configs';
import { fileLineColumn } from './file-line-column';
import { formatters } from './formatters';
import { otherTools } from './other-tools';

const KEYWORDS = 'if then else elif do ! { exec export command call nohup'.split(' ');

export const general: Ecosystem = {
  name: 'general',
  paths: {
    tests: [
      /test[-_]?(?:utils?|helpers?)\.\w+|test_.*\.sh|.*_(?:tests?|spec)\.sh/,
      /.*\.(?:snap|snap\.new|snapshot|golden|feature|bats)|.*\.(?:approved|expected|golden|fixtures?)\.\w+/,
    ],
    testFolders: [
      /tests?|specs?|e2e|fixtures|test[-_]?(?:data|fixtures|helpers|utils|suite|cases)|goldens?/,
      /(?:unit|integration|functional|acceptance)[-_]?tests?/,
    ],
    config: [/\.editorconfig|\.git(?:ignore|attributes|modules)|\.ignore|\.gibil\.ya?ml/],
    outputFolders: [/target|dist|build/],
  },
  tools: [formatters, fileLineColumn, ...otherTools],
  commands: {
    programs: /docker/,
    wrappers: {
      ...Object.fromEntries(KEYWORDS.map((name) => [name, options('-a')])),
      env: options('-u --unset -C --chdir'),
      time: options('-f --format -o --output'),
      timeout: options('-s --signal -k --kill-after'),
      nice: options('-n --adjustment'),
      xargs: options('-[nPILsda] --max-args --max-procs'),
      'xvfb-run': options('-[snefpw] --server-*'),
    },
    launchers: /\w+=.*|env|exec|run/,
    interpreters: [
      {
        names: /^(?:perl|lua|Rscript|pwsh|powershell)$/,
        runsNoFile: options('-[cel] -Command'),
        takesValue: options('-[rI]'),
      },
    ],
    codeFiles: /pl|t|lua|R|ps1|sh/,
    onlyLook: /git (?:log|diff|show|status|blame|grep|ls-files)|ls|cat|head|tail|wc|grep|rg|which|\S+ --version/,
  },
  configs: { loading: [ANY_LOADING] },
  dependencies: {
    vendored: ['vendor'],
    programFolders: { onMachine: ['/root/.local/bin'] },
    declaredIn: /\.tool-versions/,
    complaints: [
      [
        /Cannot connect to the Docker daemon|Could not find a valid Docker environment/,
        'Docker is not running. Start it',
      ],
    ],
  },
  versions: {
    of: () => Promise.resolve([]),
    hiddenBy: ({ program }) => /^(?:source|\.|eval|mise|asdf|rvm|sdk)$/.test(program),
  },
  stack: { frames: [/^\s*((?:file:|\/|[A-Za-z]:\\).+\.\w+):(\d+)(?::(\d+))?$/] },
};
