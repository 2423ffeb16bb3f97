import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Dependencies } from '../ecosystem';
import { installCommand } from '../shared/installs';

const INSTALLS = { Gemfile: 'bundle install', 'gems.rb': 'bundle install' };
const NO_GEM =
  /Could not find (?:gem '([\w.-]+)[^']*'|([\w.-]+?)-\d[^\n]*?)[^\n]* in (?:locally installed gems|any of the|cached gems)|(The git source \S+|\S+ \(at \S+\)) is not yet checked out/;

export const dependencies: Dependencies = {
  fallbackSetup: [
    { file: 'Gemfile.lock', line: 'bundle install' },
    { file: 'Gemfile', line: 'bundle install' },
  ],
  installs: [[/^bundle(?: (?:install|add|remove|update)\b|$)/, ['Gemfile', 'Gemfile.lock']]],
  declaredIn: /Gemfile|[^/]+\.gemspec|\.ruby-version|\.rubocop\.yml/,
  lockFiles: { 'Gemfile.lock': /^ {4}(\S+) \((.+)\)/gm },
  // Bundler checks every gem before any code is loaded, so a `require` that fails is the code's fault.
  async missing(text, folder, places) {
    const name = NO_GEM.exec(text)?.slice(1).find(Boolean);
    const { cwd, env = {} } = places.check;
    const other = env.BUNDLE_GEMFILE && {
      line: `bundle install --gemfile ${quote(env.BUNDLE_GEMFILE, LOCAL_SHELL)}`,
      cwd,
    };
    const install = name && (other || (await installCommand(INSTALLS, folder, places.workspace)));
    return install
      ? { message: `The dependency ${name} is not installed. Run \`${install.line}\`.`, install }
      : undefined;
  },
  missingTool: /bundler: command not found: (\S+)|can't find executable (\S+) for gem/,
  complaints: [
    [
      /unrecognized cop (?:or department )?\S+ found in/,
      'This RuboCop does not know a cop in its config. Update it and its plug-ins',
    ],
    [
      /Your Ruby version is \S+, but your Gemfile specified|rbenv: version \S+ is not installed/,
      'The project needs another version of Ruby. Install the one that it names',
    ],
    [
      /Migrations are pending\. To resolve/,
      'The test database is behind its migrations. Run `bin/rails db:test:prepare`',
    ],
  ],
};
