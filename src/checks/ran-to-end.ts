// Whether a suite that failed went on to its last test, and so has shown how long it takes.
import { type Call, callsOf, runsTests } from '../config/commands/calls';
import { configsOf, optionsFromEnv } from '../config/commands/runner-configs';
import { rootAsItIsNow } from '../config/folder';
import type { Check } from '../config/project';
import type { Workspace } from '../workspace/workspace';
import type { CheckResult } from './result';

/** `-b` and `-f` may stand among other letters. */
const BAIL_OPTIONS: [program: RegExp, option: RegExp][] = [
  [/./, /^--?(?:test[-.])?(?:bail|fail-?fast)(?!=(?:0|false)$)/],
  [/^(?:_?mocha|jest|tap)$/, /^-[a-zA-Z]*b[a-zA-Z]*(?:=|\d|$)/],
  [/^(?:unittest|python[\d.]*|py|coverage)$/, /^-[a-z]*f[a-z]*$/],
];
const BAIL_SETTING = /(?<![\w-])(?:bail|b|fail-?fast)\b(?!["']?\s*[:=]\s*(?:0|false)\b)["']?\s*[:=,}\n]|--bail/i;
const BAILS_IN_TESTS = /\.bail\((?!false)|failfast\s*=\s*True/;
/** pytest says when it stops, whatever made it. A panic ends the tests of a Go package. */
const STOPPED = /^!+ .+ !+$|^\s*Bail out!|^\s*panic: /m;
const REPEATS = /^(?:for|while|until|xargs|find|parallel)$/;
const TAKES_NO_TIME = /^(?:echo|printf|exit|true|false|:|fi|\}|tee|cat|rm|test|\[\[?|set|trap)$/;
const MOST_FILES_READ = 20;

/** False wherever that is not known, as for a script of the project's own that starts the tests. */
export async function ranToEnd(check: Check, result: CheckResult, workspace: Workspace): Promise<boolean> {
  const { status, failures, excerpt } = result;
  if (status !== 'failed' || failures.some(({ kind }) => kind !== 'test')) return false;
  if (STOPPED.test(excerpt) || failures.some(({ detail }) => detail && /^\s*panic: /m.test(detail))) return false;

  const root = rootAsItIsNow(workspace);
  const calls = await callsOf(check.command, root.at(check.cwd), check.env);
  if (calls.some(({ program }) => REPEATS.test(program))) return false;
  const files = new Set(failures.flatMap(({ file }) => file ?? []));
  const isSuite = (call: Call): boolean => goesOnAfterFailure(call) || files.has(call.script ?? '');
  // A failure may keep whatever comes next in a chain from starting, so the one suite must come last.
  const working = calls.filter(({ program, delegates }) => !delegates && !TAKES_NO_TIME.test(program));
  const suite = working.pop();
  if (!suite || !isSuite(suite) || working.some((call) => isSuite(call) || call.script || isOtherSuite(call)))
    return false;

  const words = [...suite.args, ...optionsFromEnv(suite.env), ...optionsFromEnv(process.env)];
  if (BAIL_OPTIONS.some(([program, option]) => program.test(suite.program) && words.some((it) => option.test(it))))
    return false;
  if ((await configsOf([suite])).some(({ text }) => BAIL_SETTING.test(text))) return false;
  return !BAILS_IN_TESTS.test(await root.text(...[...files].slice(0, MOST_FILES_READ)));
}

/** Unless told to bail. Maven and Gradle never are: they skip the modules that depend on a failing one. */
function goesOnAfterFailure(call: Call): boolean {
  const { program, args, script } = call;
  if (program === 'cargo') return args.includes('--no-fail-fast');
  return (
    runsTests(call) ||
    ((/^(?:go|react-scripts)$/.test(program) || !!script?.endsWith('manage.py')) &&
      args[args[0]?.endsWith('.py') ? 1 : 0] === 'test')
  );
}

/** Something earlier in a chain that may be what failed. */
const isOtherSuite = ({ args }: Call): boolean => args.some((word) => /^(?:test|verify|check|nextest)$/.test(word));
