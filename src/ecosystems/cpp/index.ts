import type { Ecosystem } from '../ecosystem';
import { rewritesWith } from '../shared/calls';
import { languages } from './language';

export const cpp: Ecosystem = {
  name: 'cpp',
  languages,
  paths: { tests: [/test_.*\.(?:c|cpp)|.*_(?:tests?|spec)\.(?:c|cc|cpp)/] },
  tools: [{ name: 'clang-format', rewrites: [rewritesWith(/^clang-format\S* /, '-i', ['--dry-run', '--Werror'])] }],
};
