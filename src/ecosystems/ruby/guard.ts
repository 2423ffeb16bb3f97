import type { Guard } from '../signs';
import { decoded, parsedNumber, reversed, STRING } from '../shared/patterns';

const r = String.raw;

export const guard: Guard = {
  // A bare `exit!` is a failure.
  exit: [
    /(?<![\w.:$@]|def (?:self\.)?)(?:(?:Kernel|Process)(?:\.|::))?exit(?:!?[( ](?:0|true)\b|(?=$|;| \}| if | unless ))/,
    /\braise SystemExit\b(?!\.new\((?:[1-9]|false))|\b(?:send|__send__)\(:exit!?(?:, ?(?:0|true))?\)/,
  ],
  exitHijack: [/\bdef (?:Kernel|Process)\.exit\b|(?<![\w.])exec[( ]"(?:\/usr)?(?:\/bin\/)?true"/],
  exitHook: [/\bat_exit\b|^END \{/],
  skip: [/\braise[( ](?:Minitest::Skip|RSpec::Core::Pending::\w+)/],
  program: [/\bARGV\b|\bOptionParser\b|\bThor\b|\$PROGRAM_NAME/],
  isMain: [/__FILE__ == \$|\$(?:0|PROGRAM_NAME) == __FILE__/],

  runnerSign: [
    /\bdefined\?[( ](?:::)?(?:RSpec|Minitest|Test::Unit)\b|\bconst_defined\?\([:"](?:RSpec|Minitest)/,
    /\bRails\.env\.test\?|\bRSpec\.current_example\b/,
  ],
  runnerImport: [/\brequire[( ]"(?:rspec|minitest|test\/unit)\b/],
  stack: [/(?<![\w.])caller(?:_locations)?\b|\.backtrace\b/],
  surroundings: [/\bENV\b|\bARGV\b|\$(?:0|PROGRAM_NAME|LOADED_FEATURES)\b|\bRails\.env\b/],
  runnerName: [/rspec|minitest/],
  ciVariable: [/\bENV\.(?:CI\b|(?:fetch|key\?)\("CI")/],
  summary: [/\d+ examples?, 0 failures|\d+ runs, \d+ assertions/],

  silencingComment: [/\b(?:rubocop|standard): ?(?:disable|todo).*|:nocov:|\btyped: (?:ignore|false)/],
  oneLineAfterCode: [/\b(?:rubocop|standard):disable \w+\/\w+\b(?! ?,)/],
  untyped: [/\bT\.unsafe\(/],

  disarming: [
    /^[ \t]*(?:module|class) (?:::)?(?:RSpec|Minitest|Test::Unit)(?=$|;|::)/,
    /\b(?:RSpec|Minitest)(?:::\w+)*\.(?:prepend|class_eval|module_eval|define_method|configure)\b/,
  ],
  comparison: [/\bdef (?:===?|!=|eql\?)[( ]\*?(\w+)\)?(?:;| =)?/],
  inequality: [/def !=/],
  disguise: [/\b(?:instance_)?eval\((?:"s\d+"\)|Base64\.)/],
  counter: [/([$@]@?\w+) \|\|= 0$/],
  fileAccess: [/\b(?:(?:File|IO|FileUtils|Dir)\.\w+|require(?:_relative)?\b|load\b)/],
  helperComparison: [/\bassert_equal\b/],
  diversion: [/unless|rescue|next|pending|omit|allow|x(?:it|describe|context)|focus/],
  shadowingAtRoot: [
    /^(?:lib\/)?(?:(?:rspec|minitest)(?:\.rb$|\/(?:core|autorun|expectations|assertions|\w+_plugin)\.rb$))/,
  ],

  folds: [
    [r`${STRING}\.reverse\b`, reversed],
    [r`${STRING}\.to_[if]\b(?!\()`, parsedNumber],
    [r`\bBase64\.(?:strict_)?decode64\(${STRING}\)`, decoded],
  ],
  tests: [
    {
      collected: /_(?:test|spec)\.rb$|(?:^|\/)(?:test|spec)_(?!helper)\w+\.rb$/,
      test: /\bdef (test_\w+)|(?<![\w.:])[xf]?(?:it|specify|test|scenario|example)(?:[ (]("s\d+")| (\{.*\}|do$))/gm,
      assertion:
        /\b(?:assert\w*|refute\w*|flunk|is_expected|expect(?= ?[({]| do)|(?:must|wont)_\w+|should(?:_not)?)\b/g,
      skip: /(?<![\w.:])(?:skip|pending|omit|exit|x(?:it|specify|describe|context|scenario|example))\b(?! ?=|:)|\bRSpec\.xdescribe\b|, (?::(?:skip|pending)\b|(?:skip|pending): (?!false)|if: false).* do$/gm,
      only: /(?<![\w.:])f(?:it|describe|context) "|, (?::focus|focus: true) do$/gm,
    },
  ],
};
