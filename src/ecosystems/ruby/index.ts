import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { byLine } from '../shared/calls';
import { plainVersions } from '../shared/programs';
import { dependencies } from './dependencies';
import { MARKERS, detect, holds, lacks, launch } from './detect';
import { languages } from './language';
import { minitest } from './minitest';
import { rake, recipesRunBy } from './rake';
import { rspec } from './rspec';
import { rubocop } from './rubocop';
import { testUnit } from './test-unit';

export const ruby: Ecosystem = {
  name: 'ruby',
  languages,
  markers: MARKERS,
  detect,
  holds,
  lacks,
  launch,
  // SimpleCov always measures, unless a variable has to start it.
  coverageFloor: {
    files: /^(?:\.simplecov|Rakefile|(?:spec|test)\/\w*helper\.rb)$/,
    isSet: /(?:\bENV\W+\w*(?:COV|CI\b)|\btask :\w+ do)[^]*minimum_coverage/,
  },
  paths: {
    tests: [/test_.*\.rb|.*_(?:tests?|spec)\.rb|(?:spec|rails)_helper\.rb|.*\.feature/],
    testFolders: [/features\/(?:step_definitions|support)/],
    manifests: [/gemfile(?:\.lock)?|gems\.(?:rb|locked)|.*\.gemspec|.*\.gemfile|appraisals/],
    // Minitest loads these by itself, from anywhere on the load path.
    manifestsIn: [{ folder: /minitest/, name: /[^/]+_plugin\.rb/ }],
    config: [
      /\.rspec(?:-local|_parallel)?|rakefile(?:\.rb)?|\.simplecov|\.ruby-version|cucumber\.ya?ml|steepfile/,
      /\.rubocop(?:[-_.][\w.-]*ya?ml)?|\.standard(?:_todo)?\.yml|brakeman\.(?:ignore|yml)/,
    ],
    configFolders: [/\.bundle|rakelib/],
  },
  tools: [
    rspec,
    minitest,
    testUnit,
    rake,
    rubocop,
    { name: 'cucumber', kindOf: byLine({ test: /^cucumber / }) },
    { name: 'sorbet', kindOf: byLine({ typecheck: /^srb (?:tc|typecheck) / }) },
    { name: 'steep', kindOf: byLine({ typecheck: /^steep check / }) },
    { name: 'brakeman', kindOf: byLine({ lint: /^(?:brakeman|reek|erb_?lint|haml-lint|slim-lint) / }) },
    { name: 'bootsnap', slowCache: { sources: /\.(?:rb|ya?ml)$/, folder: 'tmp/cache/bootsnap' } },
  ],
  commands: {
    programs: /bundle|rake|rspec|rubocop/,
    wrappers: { 'ruby -S': options('-I'), 'bundle exec': options('--gemfile') },
    launchers: /bundle|ruby/,
    interpreters: [{ names: /^ruby$/, runsNoFile: options('-[cel]'), takesValue: options('-[rI]') }],
    codeFiles: /rb/,
    recipesRunBy,
    subcommands: /bundle exec/,
    onlyLook: /bundle (?:list|info|show)/,
  },
  configs: {
    names: /\.rspec(?:-local)?/,
    variables: ['RUBYOPT', 'SPEC_OPTS'],
    loading: [{ config: /\.rspec(?:-local)?$/, isOptions: true }],
    endings: ['.rb'],
  },
  dependencies,
  versions: plainVersions('ruby', /^(?:bundle|rspec|rake|rails)$/),
  stack: {
    frames: [/^\s*(?:# |from )?([^\s:#<][^:]*\.(?:rb|rake|erb)):(\d+)(?::in [`']|: syntax error|$)/],
    foreign: /^\s*(?:# |from )?(?:<internal:|\S*\/(?:gems\/[\w.-]+-\d|lib\/ruby\/))\S+:\d+:in [`'][^']*'$/,
  },
  noise: /^(?:rake aborted!|Tasks: TOP => |\(See full trace by running task|Command failed with status \(\d+\))/,
};
