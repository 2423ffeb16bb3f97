import { posix } from 'node:path';
import type { Check } from '../config/project';
import { TOOLS } from '../ecosystems/tools';
import type { Failure } from '../events/checks';
import { fillPlaceholder } from '../shell/shell';
import type { CheckResult } from './result';

const MOST_TESTS = 50;
/** Well under the 8191 characters that cmd takes. */
const LONGEST_COMMAND = 6000;

/** The command that runs only these failures' tests, or undefined if one of them might be left out. */
export function focusCommand(
  check: Check,
  result: CheckResult,
  failures: readonly Failure[],
  shell: 'sh' | 'cmd',
): string | undefined {
  const template = check.focus;
  if (!template || !failures.length) return undefined;
  if (failures.some(({ kind }) => kind === 'output' || kind === 'diagnostic')) return undefined;
  // A workspace tool would hand one package's files to every package.
  if (result.packages?.length && !check.focusIsExplicit) return undefined;

  const files = failures.map(({ file }) => file && pathFromCheck(check, file));
  const runners = TOOLS.filter((tool) => tool.focus && result.runners.includes(tool.name));
  const [tests, ...others] = runners.map((runner) => runner.focus?.(failures, files, template));
  if (!tests || others.some((other) => String(other) !== String(tests))) return undefined;

  const distinct = [...new Set(tests)];
  if (distinct.length > MOST_TESTS || distinct.some((test) => /[\n\r]/.test(test))) return undefined;
  const command = fillPlaceholder(template, 'tests', distinct, shell);
  return command.length <= LONGEST_COMMAND ? command : undefined;
}

/** A workspace path, as seen from the folder that the check runs in. */
function pathFromCheck({ cwd }: Check, path: string): string {
  return posix.relative(posix.join('/', cwd), `/${path}`);
}
