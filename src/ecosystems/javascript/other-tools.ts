// Tools that are known by their calls, and whose output has no reader of its own.
import { options } from '../../shell/words';
import { DRY_RUN, ONLY_CHECKS, TEST_FILES, byLine, rewritesWith } from '../shared/calls';
import type { Tool } from '../tool';
import { UPDATES_SNAPSHOTS } from './test-files';

export const otherTools: Tool[] = [
  {
    name: 'ava',
    kindOf: byLine({ test: /^ava / }),
    takesTestFiles: TEST_FILES,
    rewrites: [rewritesWith(/^ava /, UPDATES_SNAPSHOTS)],
  },
  { name: 'uvu', kindOf: byLine({ test: /^uvu / }), takesTestFiles: TEST_FILES },
  { name: 'jasmine', kindOf: byLine({ test: /^jasmine / }), takesTestFiles: TEST_FILES },
  {
    name: 'playwright',
    kindOf: byLine({ test: /^playwright test / }),
    isEndToEnd: true,
    rewrites: [rewritesWith(/^playwright /, UPDATES_SNAPSHOTS)],
  },
  {
    name: 'react-scripts',
    kindOf: byLine({ test: /^react-scripts test /, build: /^react-scripts build / }),
    goesOn: ({ args }) => args[0] === 'test',
    rewrites: [rewritesWith(/^react-scripts /, UPDATES_SNAPSHOTS)],
  },
  {
    name: 'prettier',
    kindOf: byLine({ lint: /^prettier (?:.* )?(?:--check|-c|--list-different|-l) / }),
    fix: (command) =>
      command.runs(/^prettier$/) ? `${command.without(/^(--check|-c|--list-different|-l)$/)} --write` : undefined,
    rewrites: [rewritesWith(/^prettier /, '-w --write', ['--check'])],
  },
  {
    name: 'biome',
    kindOf: byLine({ lint: /^biome (?:check|ci|lint|format) / }),
    rewrites: [
      { call: /^biome /, when: options('--write --fix --apply*'), drop: options('--write --fix --apply* --unsafe') },
    ],
  },
  {
    name: 'vue-cli-service',
    kindOf: byLine({ lint: /^vue-cli-service lint /, test: /^vue-cli-service test:unit / }),
    rewrites: [
      { call: /^vue-cli-service lint /, unless: options('--no-fix'), drop: options('--fix'), add: ['--no-fix'] },
    ],
  },
  {
    name: 'oxfmt',
    rewrites: [{ call: /^(?:deno fmt|oxfmt|sort-package-json) /, unless: ONLY_CHECKS, add: ['--check'] }],
  },
  { name: 'lint-staged', rewrites: [{ call: /^(?:dprint fmt|lint-staged) /, unless: DRY_RUN }] },
];
