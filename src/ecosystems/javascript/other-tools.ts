// Tools that are known by their calls, and whose output has no reader of its own.
import { options } from '../../shell/words';
import { DRY_RUN, ONLY_CHECKS, TEST_FILES, byLine, rewritesWith } from '../shared/calls';
import type { Tool } from '../tool';
import { UPDATES_SNAPSHOTS } from './test-files';

export const otherTools: Tool[] = [
  { name: 'uvu', kindOf: byLine({ test: /^uvu / }), takesTestFiles: TEST_FILES },
  { name: 'jasmine', kindOf: byLine({ test: /^jasmine / }), takesTestFiles: TEST_FILES },
  { name: 'borp', kindOf: byLine({ test: /^borp / }), takesTestFiles: TEST_FILES },
  { name: 'karma', kindOf: byLine({ test: /^karma start / }), isEndToEnd: true },
  {
    name: 'in a browser',
    kindOf: byLine({ test: /^(?:mochify|wdio|testcafe|nightwatch|web-test-runner|wtr) / }),
    isEndToEnd: true,
  },
  { name: 'jasmine-browser', kindOf: byLine({ test: /^jasmine-browser-runner runSpecs / }), isEndToEnd: true },
  { name: 'cypress', kindOf: byLine({ test: /^cypress run / }), isEndToEnd: true },
  {
    name: 'ng',
    kindOf: byLine({ test: /^ng test /, lint: /^ng lint /, build: /^ng build / }),
    isEndToEnd: true,
  },
  { name: 'next', kindOf: byLine({ lint: /^next lint /, build: /^next build / }) },
  {
    name: 'other linters',
    kindOf: byLine({
      lint: /^(?:xo|(?:ts-|semi)?standard|oxlint|stylelint|markdownlint(?:-cli2)?|tslint|jshint|knip|publint|cspell|gts (?:lint|check)|dprint check|expo lint) /,
    }),
    fix: (command) =>
      command.runs(/^(?:xo|(?:ts-|semi)?standard|oxlint|stylelint|markdownlint(?:-cli2)?)$/)
        ? `${command.without(/^--fix$/)} --fix`
        : undefined,
    rewrites: [{ call: /^gts fix / }],
  },
  {
    name: 'other type checkers',
    kindOf: byLine({ typecheck: /^(?:tsd|tstyche|svelte-check|attw|astro check|nux[ti] typecheck|flow check) / }),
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
    name: 'vue-cli-service',
    kindOf: byLine({ lint: /^vue-cli-service lint /, test: /^vue-cli-service test:unit / }),
    rewrites: [
      { call: /^vue-cli-service lint /, unless: options('--no-fix'), drop: options('--fix'), add: ['--no-fix'] },
    ],
  },
  {
    name: 'oxfmt',
    kindOf: byLine({ lint: /^oxfmt (?:.* )?--check / }),
    rewrites: [{ call: /^(?:oxfmt|sort-package-json) /, unless: ONLY_CHECKS, add: ['--check'] }],
  },
  {
    name: 'readme writers',
    rewrites: [
      { call: /^(?:documentation readme|doctoc|automd|embedme) /, unless: options('--diff-only --dryrun --verify') },
    ],
  },
  {
    name: 'remark',
    rewrites: [rewritesWith(/^remark /, '-[a-z]{0,3}o --output', ['--quiet', '--frail', '--no-stdout'])],
  },
  { name: 'lint-staged', rewrites: [{ call: /^(?:dprint fmt|lint-staged) /, unless: DRY_RUN }] },
];
