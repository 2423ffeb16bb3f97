// Whether a suite that failed went on to its last test, and so has shown how long it takes.
import { callsOf } from '../config/commands/calls';
import { configsOf, optionsFromEnv } from '../config/commands/runner-configs';
import type { Check } from '../config/project';
import type { Call } from '../ecosystems/call';
import { rootAsItIsNow } from '../ecosystems/folder';
import { anyOf } from '../ecosystems/shared/text';
import { TOOLS, toolOf, runsTests } from '../ecosystems/tools';
import type { Workspace } from '../workspace/workspace';
import type { CheckResult } from './result';

const BAIL_OPTIONS = [
  { program: /./, option: /^--?(?:test[-.])?(?:bail|fail-?fast)(?!=(?:0|false)$)/ },
  ...TOOLS.flatMap(({ bail }) => bail ?? []),
];
const BAIL_SETTING = /(?<![\w-])(?:bail|b|fail-?fast)\b(?!["']?\s*[:=]\s*(?:0|false)\b)["']?\s*[:=,}\n]|--bail/i;
const BAILS_IN_TESTS = /\.bail\((?!false)|failfast\s*=\s*True/;
const STOPPED = new RegExp(anyOf(TOOLS.map(({ stopped }) => stopped)), 'm');
const REPEATS = /^(?:for|while|until|xargs|find|parallel)$/;
const TAKES_NO_TIME = /^(?:echo|printf|exit|true|false|:|fi|\}|tee|cat|rm|test|\[\[?|set|trap)$/;
const MOST_FILES_READ = 20;

/** False wherever that is not known, as for a script of the project's own that starts the tests. */
export async function ranToEnd(check: Check, result: CheckResult, workspace: Workspace): Promise<boolean> {
  const { status, failures, excerpt } = result;
  if (status !== 'failed' || failures.some(({ kind }) => kind !== 'test')) return false;
  if (STOPPED.test(excerpt) || failures.some(({ detail }) => detail && STOPPED.test(detail))) return false;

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
  if (BAIL_OPTIONS.some(({ program, option }) => program.test(suite.program) && words.some((it) => option.test(it))))
    return false;
  if ((await configsOf([suite])).some(({ text }) => BAIL_SETTING.test(text))) return false;
  return !BAILS_IN_TESTS.test(await root.text(...[...files].slice(0, MOST_FILES_READ)));
}

/** Unless told to bail. A build tool that skips the modules which depend on a failing one never does. */
const goesOnAfterFailure = (call: Call): boolean => toolOf(call)?.tool.goesOn?.(call) ?? runsTests(call);

/** Something earlier in a chain that may be what failed. */
const isOtherSuite = ({ args }: Call): boolean => args.some((word) => /^(?:test|verify|check|nextest)$/.test(word));
