import type { Folder } from './folder';
import { scriptCalledBy, toolCommand, withArguments } from './npm';
import { splitCommands } from './shell';
import { type ToolCall, type ToolSyntax, indexOfTool, options, outsideScript, readToolCall } from './tool-call';

interface Runner extends ToolSyntax {
  tool: RegExp;
  /** The words after the tool's name, or undefined where naming tests would not narrow the run. */
  narrow(call: ToolCall, folder: Folder): (string | false)[] | undefined | Promise<(string | false)[] | undefined>;
}

const TESTS = '{tests}';
const MOCHA_CONFIGS = ['js', 'cjs', 'mjs', 'json', 'jsonc', 'yml', 'yaml'].map((type) => `.mocharc.${type}`);
const PYTEST_CONFIGS = ['pytest.ini', 'pyproject.toml', 'setup.cfg', 'tox.ini'];
/** The setting's value goes on until a line starts another setting or a section. */
const PYTEST_ADDOPTS = /^[ \t]*addopts\s*=.*(\n(?![\w[]).*)*/gm;

/** A few tests would miss a coverage threshold, and so fail although they pass. */
const withoutCoverage = (words: string[]): string[] => words.filter((word) => !/^--coverage(=true)?$/.test(word));

const RUNNERS: Runner[] = [
  {
    tool: /^(node|tsx)$/,
    takesValue: options('-r --require --import --loader --env-file --test-reporter* --test-concurrency --test-timeout'),
    switches: options(
      '--test --test-force-exit --no-* --enable-source-maps --experimental-(strip|transform|test|vm)-*',
    ),
    narrow: ({ options }) => (options.includes('--test') ? [...options, TESTS] : undefined),
  },
  {
    tool: /^jest$/,
    takesValue: options('-c --config -w --maxWorkers --env --testTimeout --rootDir'),
    switches: options('-i --runInBand --ci --coverage --verbose --silent --passWithNoTests --forceExit --no-*'),
    narrow: ({ options }) => [...withoutCoverage(options), '--runTestsByPath', TESTS],
  },
  {
    tool: /^vitest$/,
    takesValue: options('-c --config -r --root --dir --project --reporter --environment --pool --mode'),
    switches: options('--run --coverage --globals --passWithNoTests --no-*'),
    narrow: ({ options }) => ['run', TESTS, ...withoutCoverage(options).filter((word) => word !== '--run')],
  },
  {
    tool: /^_?mocha$/,
    takesValue: options(
      '-r --require -R --reporter -t --timeout -u --ui -s --slow --extension --ignore --exclude --config',
    ),
    switches: options('--recursive --exit -b --bail --check-leaks --parallel -c --colors? --forbid-* --no-*'),
    async narrow({ options }, folder) {
      // Mocha adds the files of `spec` to those on its command line.
      const named = options.includes('--config') ? [options[options.indexOf('--config') + 1] ?? ''] : MOCHA_CONFIGS;
      const config = await folder.text(...named, 'package.json');
      const hasSpec = /\bspec["']?\s*:/.test(config) || options.some((word) => word.startsWith('--spec'));
      return hasSpec ? undefined : [...options, TESTS];
    },
  },
  {
    tool: /^tape$/,
    takesValue: options('-r --require -i --ignore'),
    switches: options('--strict'),
    narrow: ({ options }) => [...options, TESTS],
  },
  {
    tool: /^(pytest|py\.test)$/,
    takesValue: options(
      '-k -m -p -c -o -n -W --tb --maxfail --ignore --deselect --rootdir --junit-?xml --cov --cov-* --ds --color',
    ),
    switches: options('-[qvxsl]+ -r[a-zA-Z]+ --quiet --verbose --strict-* --doctest-modules --no-*'),
    async narrow({ options }, folder) {
      // `--no-cov` is an error without pytest-cov, which a `--cov` elsewhere, as in a tox command, does not vouch for.
      const added = (await folder.text(...PYTEST_CONFIGS)).match(PYTEST_ADDOPTS) ?? [];
      const measured = [...options, ...added].some((text) => /^[^#;\n]*--cov\b/m.test(text));
      return [...options, measured && '--no-cov', TESTS];
    },
  },
  {
    tool: /^unittest$/,
    takesValue: options('-s -t -p --start-directory --top-level-directory --pattern'),
    switches: options('-[vqbfc]+ --verbose --buffer'),
    narrow({ options, targets }) {
      // Discovery from another folder imports modules under names that cannot be imported from here.
      const elsewhere = options.some((word) => /^(-s|--start)/.test(word)) || (targets[0] === 'discover' && targets[1]);
      if (elsewhere && !/(^| )-t \.( |$)/.test(options.join(' '))) return undefined;
      return [...options.filter((word) => this.switches.test(word)), TESTS];
    },
  },
  {
    tool: /^manage\.py$/,
    takesValue: options('-v --verbosity --settings --parallel --tag --exclude-tag'),
    switches: options('--no-?input --keepdb --failfast'),
    narrow: ({ options, targets }) => (targets[0] === 'test' ? ['test', TESTS, ...options] : undefined),
  },
];

/** A command that runs only `{tests}`, if `command` runs a known runner and can really be narrowed. */
export async function focusTemplate(command: string, folder: Folder, depth = 0): Promise<string | undefined> {
  const [words, ...others] = splitCommands(command) ?? [];
  if (!words || others.length || depth > 3) return undefined;

  const script = await scriptCalledBy(words, folder);
  if (script) {
    const inner = await focusTemplate(script.line, folder, depth + 1);
    if (!inner) return undefined;
    const appendable = inner.startsWith(`${script.line} `) && !/^(npm|pnpm|yarn|bun) /.test(inner);
    if (appendable) return withArguments(command, inner.slice(script.line.length + 1));
    return script.prepared ? undefined : outsideScript(inner, (line) => toolCommand(script.manager, line));
  }
  for (const runner of RUNNERS) {
    const call = readToolCall(words, runner.tool, runner);
    const rest = call && (await runner.narrow(call, folder));
    if (rest) return [...call.head, ...rest].filter(Boolean).join(' ');
  }
  return narrowBuildTool(words, folder);
}

/** These keep their packages or tasks, and filter by name. */
async function narrowBuildTool(words: string[], folder: Folder): Promise<string | undefined> {
  const line = words.join(' ');
  const runs = (tool: RegExp, filter: RegExp): boolean => indexOfTool(words, tool) !== undefined && !filter.test(line);
  if (runs(/^go$/, / --?run\b/) && /\bgo test\b/.test(line)) return line.replace(/\bgo test\b/, `$& -run ${TESTS}`);
  if (runs(/^mvnw?$/, / -Dtest=/) && words.includes('test'))
    return `${line} -Dtest=${TESTS} -Dsurefire.failIfNoSpecifiedTests=false`;
  if (runs(/^gradlew?$/, / --tests\b/) && / (\S*:)?test( |$)/.test(line)) {
    // The filter fails each project in which it matches nothing.
    const spansProjects =
      words.includes('test') && /^\s*include\b/m.test(await folder.text('settings.gradle', 'settings.gradle.kts'));
    return spansProjects ? undefined : line.replace(/ (\S*:)?test(?= |$)/, `$& --tests ${TESTS}`);
  }
  const cargo = readToolCall(words, /^cargo$/, {
    takesValue: options(
      '-p --package -F --features --test --bin --target --manifest-path --exclude -j --jobs --profile',
    ),
    switches: options('--offline --locked --frozen -q --quiet'),
  });
  return cargo?.targets.join(' ') === 'test' ? `${line} -- ${TESTS}` : undefined;
}
