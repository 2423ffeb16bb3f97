// The calls that rewrite the project's files, and how to make each only check them.
import type { Call } from '../commands/calls';
import { withoutComments } from '../commands/settings-text';
import { valuesOf } from '../commands/words';
import { options } from '../tool-call';

/** The words to take out of a call, and those to put at its end. With neither, no form is sure to check the same. */
export interface Remedy {
  drop?: RegExp;
  add?: string[];
}

interface Rewriter extends Remedy {
  /** Of the program and its arguments, joined by spaces. */
  call: RegExp;
  /** It writes unless it is given one of these. */
  unless?: RegExp;
  /** It writes when it is given one of these. */
  when?: RegExp;
}

const CHECKS = options('-c --check --check-only --diff');
const flag = (call: RegExp, list: string, add?: string[]): Rewriter => ({
  call,
  when: options(list),
  drop: options(list),
  add,
});

const REWRITERS: Rewriter[] = [
  flag(/^prettier /, '-w --write', ['--check']),
  flag(/^(?:jest|vitest|ava|playwright|react-scripts) /, '-u --update(=true)? --update-?[sS]napshots?*'),
  flag(/^rubocop /, '-[aAx] --auto-?correct* --fix-layout'),
  flag(/^(?:clang-format\S*) /, '-i', ['--dry-run', '--Werror']),
  { ...flag(/^cargo (?:\+\S+ )?clippy /, '--fix'), drop: options('--fix --allow-(dirty|staged|no-vcs)') },
  { ...flag(/^biome /, '--write --fix --apply*'), drop: options('--write --fix --apply* --unsafe') },
  {
    call: /^(?:black|ruff format|rustfmt|cargo (?:\+\S+ )?fmt|deno fmt|oxfmt|sort-package-json) /,
    unless: CHECKS,
    add: ['--check'],
  },
  { call: /^isort /, unless: CHECKS, add: ['--check-only'] },
  { call: /^vue-cli-service lint /, unless: options('--no-fix'), drop: options('--fix'), add: ['--no-fix'] },
  { call: /^(?:terraform|tofu) fmt /, unless: options('--?check -write=false'), add: ['-check'] },
  { call: /^dotnet format /, unless: options('--verify-no-changes --check'), add: ['--verify-no-changes'] },
  { call: /^mix format /, unless: options('--check-formatted --dry-run'), add: ['--check-formatted'] },
  // Without their option, these print the result and pass.
  { call: /^(?:gofmt|gofumpt|goimports|golines|shfmt) /, when: options('-[a-z]{0,3}w[a-z]{0,3} --write*') },
  { call: /^(?:autopep8|autoflake|yapf|docformatter) /, when: options('-[a-z]{0,3}i[a-z]{0,3} --in-place') },
  {
    call: /^(?:go (?:fmt|fix|mod tidy)|cargo (?:\+\S+ )?fix|(?:dprint|golangci-lint) fmt|pre-commit run|lint-staged|pyupgrade|php-cs-fixer fix|phpcbf|(?:mvn|gradle)w? .*(?:spotless(?::a|A)pply|ktlintFormat)) /,
    unless: options('--?diff --dry-run --check -n'),
  },
  flag(/./, '--(fix|write)(=true)? --fix-only --write-changes --(test-)?update-?[sS]napshots? --snapshot-update'),
];
const ONLY_READS = /^(?:echo|printf|test|\[\[?|case|grep|-.*)$/;
/** Formatting what a build has just made changes nothing of the user's. */
const BUILD_OUTPUT = /^(?:\.\/)?(?:dist|build|out|coverage)(?:\/|$)/;
const RUFF_SETTINGS = ['.ruff.toml', 'ruff.toml', 'pyproject.toml'];

/** Undefined for a call that rewrites nothing. */
export async function remedyFor(call: Call): Promise<Remedy | undefined> {
  const { program, args } = call;
  if (ONLY_READS.test(program) || (call.delegates && !call.script)) return undefined;
  const targets = args.filter((word) => !word.startsWith('-'));
  if (args.includes('--version') || (targets.length && targets.every((word) => BUILD_OUTPUT.test(word))))
    return undefined;
  const line = `${[program, ...args].join(' ')} `;
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  const rewriter = REWRITERS.find(
    ({ call, when, unless }) => call.test(line) && (!when || has(when)) && !(unless && has(unless)),
  );
  if (rewriter) return rewriter;
  const add = program === 'ruff' && !has(options('format --diff')) ? await againstRuffSettings(call) : [];
  return add.length ? { add } : undefined;
}

/** The options that undo `fix = true` and `fix-only = true`, in the settings or a file that they extend. */
async function againstRuffSettings({ args, folder }: Call): Promise<string[]> {
  const given = valuesOf(args, /^--config$/);
  let settings = [...given, await folder.text(...given)].join('\n');
  for (const place of folder.lineage()) {
    const own = await place.text(...RUFF_SETTINGS);
    const bases = [...own.matchAll(/^\s*extend\s*=\s*["'](.+?)["']/gm)].map(([, name = '']) => name);
    settings += `\n${own}\n${await place.text(...bases)}`;
  }
  return ['fix', 'fix-only']
    .filter((key) => new RegExp(`(?<![\\w-])${key}["']?\\s*=\\s*true`).test(withoutComments(settings)))
    .map((key) => `--no-${key}`)
    .filter((option) => !args.includes(option));
}
