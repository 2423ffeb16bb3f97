import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { rewritesWith } from '../shared/calls';
import { plainVersions } from '../shared/programs';
import { languages } from './language';

export const ruby: Ecosystem = {
  name: 'ruby',
  languages,
  paths: { tests: [/test_.*\.rb|.*_(?:tests?|spec)\.rb/], manifests: [/gemfile(?:\.lock)?/] },
  tools: [
    { name: 'rubocop', rewrites: [rewritesWith(/^rubocop /, '-[aAx] --auto-?correct* --fix-layout')] },
    { name: 'bootsnap', slowCache: { sources: /\.(?:rb|ya?ml)$/, folder: 'tmp/cache/bootsnap' } },
  ],
  commands: {
    programs: /bundle/,
    wrappers: { 'bundle exec': options('--gemfile') },
    interpreters: [{ names: /^ruby$/, runsNoFile: options('-[cel]'), takesValue: options('-[rI]') }],
    codeFiles: /rb/,
    subcommands: /bundle exec/,
  },
  configs: {
    names: /\.rspec/,
    variables: ['RUBYOPT'],
    loading: [{ config: /\.rspec$/, isOptions: true }],
    endings: ['.rb'],
  },
  dependencies: {
    fallbackSetup: [{ file: 'Gemfile.lock', line: 'bundle install' }],
    installs: [[/^bundle(?: (?:install|add|remove|update)\b|$)/, ['Gemfile', 'Gemfile.lock']]],
    declaredIn: /Gemfile|[^/]+\.gemspec|\.ruby-version/,
    lockFiles: { 'Gemfile.lock': /^ {4}(\S+) \((.+)\)/gm },
  },
  versions: plainVersions('ruby', /^bundle$/),
};
