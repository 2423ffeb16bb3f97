// What one check does already, another need not do again.
import type { Call } from '../../ecosystems/call';
import type { Hints } from '../../ecosystems/detection';
import type { Folder } from '../../ecosystems/folder';
import { lineOf } from '../../ecosystems/shared/calls';
import { toolOf } from '../../ecosystems/tools';
import { groupBy } from '../../events/group-by';
import { callsOf } from '../commands/calls';
import { isMadeBy, leavesOf } from '../commands/same-calls';
import { type Detected, describe, hasTests } from './detected';
import { surveyWith } from './read-only';

const keyOf = (call: Call): string => `${call.folder.path}\0${lineOf(call)}`;

/** A script that starts a linter beside others takes the place of that linter's check, or leaves it only its other script. */
export async function withEachLinterOnce(found: readonly Detected[], root: Folder, hints: Hints): Promise<Detected[]> {
  const callsIn = async ({ command, cwd }: Detected): Promise<Call[]> => leavesOf(await callsOf(command, root.at(cwd)));
  const running = await Promise.all(found.map(async (check) => (check.optional ? [] : callsIn(check))));
  const each = found.map(async (check, index) => {
    const calls = check.kind === 'test' ? [] : running[index]!;
    const others = running.filter((own, at) => found[at]!.kind === 'test' || own.length > calls.length);
    const made = groupBy(others.flat(), keyOf);
    const rest = calls.filter((call) => !made.get(keyOf(call))?.some(({ mayFail }) => !mayFail || call.mayFail));
    if (rest.length === calls.length) return check;
    if (!rest.length) return [];
    const [name] = groupBy(rest, ({ via }) => via.filter(Boolean)[1] ?? '').keys();
    const command = name && (await check.ecosystem?.scriptCheck?.(name, root.at(check.cwd), surveyWith(hints)));
    const part = command ? { ...check, command } : check;
    return (await callsIn(part)).map(keyOf).join() === rest.map(keyOf).join() ? part : check;
  });
  return (await Promise.all(each)).flat();
}

/** A script that only starts another project's tests makes that project's check idle, and other tests go before a browser's. */
export async function withEachSuiteOnce(found: readonly Detected[], root: Folder): Promise<Detected[]> {
  if (found.filter((check) => hasTests([check])).length < 2) return [...found];
  const made: Call[] = [];
  const once: Detected[] = [];
  for (const check of found) {
    const calls = hasTests([check]) ? leavesOf(await callsOf(check.command, root.at(check.cwd))) : [];
    const isRepeat = calls.some((call) => toolOf(call)?.kind === 'test') && calls.every((call) => isMadeBy(made, call));
    const isEndToEnd = calls.length > 0 && calls.every((call) => toolOf(call)?.tool.isEndToEnd);
    const leftOut = { what: describe(check), reason: 'It may need servers or a browser.', isTests: false };
    once.push(isRepeat || isEndToEnd ? { ...check, optional: true, ...(!isRepeat && { leftOut }) } : check);
    made.push(...calls);
  }
  return once;
}
