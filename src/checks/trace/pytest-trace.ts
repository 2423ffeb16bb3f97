// Runs failing pytest tests under the plug-in beside this file, to see which functions they call.
import { delimiter, join } from 'node:path';
import type { Check } from '../../config/project';
import { fillPlaceholder } from '../../config/shell';
import type { Failure, TracedFunction } from '../../events/checks';
import { derivedFocus, pathFromCheck } from '../focus';
import type { CheckResult } from '../result';

interface Machine {
  root: string;
  shell: 'sh' | 'cmd';
  env: NodeJS.ProcessEnv;
  installFolder: string;
}

const MOST_TESTS = 30;
const LONGEST_NAME = 500;
/** `LINE:COUNT` for each function: where it starts, and how many of the passing tests call it. */
const TRACED = /^traced ((?:\d+:\d+ )+)of (\d+) in (.+)$/gm;

/** The check, changed so that it traces these failures. Undefined unless it is a single call of pytest. */
export function tracingCheck(
  check: Check,
  result: CheckResult,
  failures: readonly Failure[],
  { root, shell, env, installFolder }: Machine,
): Check | undefined {
  const focus = derivedFocus(check);
  if (!focus || result.runners.join() !== 'pytest' || result.status !== 'failed') return undefined;
  // Tracing runs neighbouring tests too, which a command that names single tests has left out on purpose.
  if (check.command.includes('::')) return undefined;
  const tests = failures
    .filter(({ kind, file, name }) => kind === 'test' && file?.endsWith('.py') && name.length <= LONGEST_NAME)
    .slice(0, MOST_TESTS);
  if (!tests.length) return undefined;
  const files = new Set(tests.flatMap(({ file }) => (file ? pathFromCheck(check, file) : [])));
  const pythonPath = [check.env.PYTHONPATH ?? env.PYTHONPATH, join(installFolder, 'pytest-plugin')];
  return {
    ...check,
    command: `${fillPlaceholder(focus, 'tests', [...files], shell)} -p fix_until_green_trace`,
    env: {
      ...check.env,
      PYTHONPATH: pythonPath.filter(Boolean).join(delimiter),
      FIX_UNTIL_GREEN_TRACE: JSON.stringify({ root, tests: tests.map(({ name }) => name) }),
    },
  };
}

export function readTrace(output: string): TracedFunction[] {
  return [...output.matchAll(TRACED)].flatMap(([, functions = '', passing, file = '']) =>
    Array.from(functions.matchAll(/(\d+):(\d+)/g), ([, line, count]) => ({
      file,
      line: Number(line),
      rarity: 1 - Math.log(1 + Number(count)) / Math.log(2 + Number(passing)),
    })),
  );
}
