// Tools that are known by their calls, and whose output has no reader of its own.
import { options } from '../../shell/words';
import { DRY_RUN, TEST_FILES, byLine, rewritesWith } from '../shared/calls';
import type { Tool } from '../tool';

export const otherTools: Tool[] = [
  { name: 'bats', kindOf: byLine({ test: /^bats / }), takesTestFiles: TEST_FILES },
  { name: 'shellcheck', kindOf: byLine({ lint: /^shellcheck / }) },
  { name: 'shfmt', rewrites: [{ call: /^shfmt /, when: options('-[a-z]{0,3}w[a-z]{0,3} --write*') }] },
  {
    name: 'terraform',
    rewrites: [{ call: /^(?:terraform|tofu) fmt /, unless: options('--?check -write=false'), add: ['-check'] }],
  },
  { name: 'pre-commit', rewrites: [{ call: /^(?:pre[-_]commit|prek|lefthook) run /, unless: DRY_RUN }] },
  {
    name: 'any other',
    rewrites: [
      rewritesWith(
        /./,
        '--(fix|write)(=true)? --fix-only --write-changes --(test-)?update-?[sS]napshots? --snapshot-update',
      ),
    ],
  },
];
