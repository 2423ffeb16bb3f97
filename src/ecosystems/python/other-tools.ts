// Tools that are known by their calls, and whose output has no reader of its own.
import { options } from '../../shell/words';
import type { Call } from '../call';
import { DRY_RUN, ONLY_CHECKS, TESTS, byLine, narrowing } from '../shared/calls';
import type { Tool } from '../tool';

const DJANGO = {
  takesValue: options('-v --verbosity --settings --parallel --tag --exclude-tag'),
  switches: options('--no-?input --keepdb --failfast'),
};

const runsDjangoTests = ({ script, args }: Call): boolean =>
  !!script?.endsWith('manage.py') && args[args[0]?.endsWith('.py') ? 1 : 0] === 'test';

export const otherTools: Tool[] = [
  {
    name: 'django',
    kindOf: (call) => (runsDjangoTests(call) ? 'test' : undefined),
    goesOn: runsDjangoTests,
    narrow: narrowing(/^manage\.py$/, DJANGO, ({ options, targets }) =>
      targets[0] === 'test' ? ['test', TESTS, ...options] : undefined,
    ),
  },
  { name: 'nose2', kindOf: byLine({ test: /^nose2 / }) },
  { name: 'stestr', kindOf: byLine({ test: /^stestr run / }) },
  { name: 'flake8', kindOf: byLine({ lint: /^(?:flake8|pycodestyle|pyflakes) / }) },
  { name: 'pylint', kindOf: byLine({ lint: /^pylint / }) },
  {
    name: 'black',
    kindOf: byLine({ lint: /^black / }),
    rewrites: [{ call: /^black /, unless: ONLY_CHECKS, add: ['--check'] }],
  },
  {
    name: 'isort',
    kindOf: byLine({ lint: /^isort / }),
    rewrites: [{ call: /^isort /, unless: ONLY_CHECKS, add: ['--check-only'] }],
  },
  { name: 'yapf', kindOf: byLine({ lint: /^yapf (?:.* )?(?:-[a-z]*d[a-z]*|--diff) / }) },
  // Without their option, these print the result and pass.
  {
    name: 'autopep8',
    rewrites: [
      { call: /^(?:autopep8|autoflake|yapf|docformatter) /, when: options('-[a-z]{0,3}i[a-z]{0,3} --in-place') },
    ],
  },
  { name: 'pyupgrade', rewrites: [{ call: /^pyupgrade /, unless: DRY_RUN }] },
];
