// What is known of a command that the model asks for, from its words alone.

const INSTALLS: [RegExp, string[]][] = [
  [/^npm (?:install|i|ci|add|uninstall|remove|rm|update|dedupe)\b/, ['package.json', 'package-lock.json']],
  [/^pnpm (?:install|i|add|remove|update|up|dedupe)\b/, ['package.json', 'pnpm-lock.yaml']],
  [/^yarn(?: (?:install|add|remove|upgrade|up|dedupe)\b|$)/, ['package.json', 'yarn.lock']],
  [/^bun (?:install|i|add|remove|update)\b/, ['package.json', 'bun.lock']],
  [/^uv (?:sync|add|remove|lock)\b/, ['pyproject.toml', 'uv.lock']],
  [/^poetry (?:install|add|remove|lock|update)\b/, ['pyproject.toml', 'poetry.lock']],
  [/^pipenv (?:install|uninstall|lock|sync|update)\b/, ['Pipfile', 'Pipfile.lock']],
  [/^(?:\S*python[\d.]* -m |uv |\S*\/)?pip3? (?:install|uninstall)\b/, []],
  [/^go (?:get|mod (?:tidy|download))\b/, ['go.mod', 'go.sum']],
  [/^cargo (?:add|remove|update|fetch|generate-lockfile)\b/, ['Cargo.toml', 'Cargo.lock']],
  [/^bundle(?: (?:install|add|remove|update)\b|$)/, ['Gemfile', 'Gemfile.lock']],
  [/^composer (?:install|require|remove|update)\b/, ['composer.json', 'composer.lock']],
];

const ONLY_LOOKS =
  /^(?:git (?:log|diff|show|status|blame|grep|ls-files)|ls|cat|head|tail|wc|grep|rg|which|(?:npm|pnpm|yarn) (?:ls|list|view|why)|(?:\S*python[\d.]* -m )?pip3? (?:list|show|freeze)|go (?:list|doc|version)|cargo tree|\S+ --version)(?: |$)/;

/** The manifest and lock file that an install may change. Undefined if the command is no install. */
export function filesOfInstall(words: readonly string[]): string[] | undefined {
  return INSTALLS.find(([pattern]) => pattern.test(words.join(' ')))?.[1];
}

/** Whether the checks need not run again after it, unless it is seen to have changed a file. */
export function onlyLooks(words: readonly string[]): boolean {
  return ONLY_LOOKS.test(words.join(' '));
}
