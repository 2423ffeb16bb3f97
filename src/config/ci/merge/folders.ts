// A runner that is given no folder may find files that were never meant to run, and that CI keeps it from.
import { posix } from 'node:path';
import type { Call } from '../../../ecosystems/call';
import { isUnder, tidyPath } from '../../../ecosystems/shared/paths';
import { runsTests, testOperands, toolOf } from '../../../ecosystems/tools';
import { listOf } from '../../../events/wording';
import { LOCAL_SHELL, quote } from '../../../shell/shell';
import { END_TO_END, identityOf } from '../../commands/same-calls';
import { type Detected, offeredWhole } from '../../detect/detected';
import type { CiCheck } from '../work/checks';

/** The check with the folders that CI always gives, and then the whole of it as an offer. Undefined if that is the same. */
export async function inFoldersOfCi(
  check: Detected,
  own: Call,
  wanted: readonly CiCheck[],
): Promise<Detected[] | undefined> {
  const { folder } = own;
  const usual = await toolOf(own)?.tool.usualArguments?.(folder);
  if (!usual?.finds || usual.targets.length || testOperands(own).length) return undefined;
  const calls = wanted
    .flatMap((one) => (one.isElsewhere ? [] : one.calls))
    .filter((call) => identityOf(call) === identityOf(own));
  const files = (await folder.ownFiles()).filter((file) => usual.finds!.test(file));
  const given = calls.flatMap((call) => {
    const operands = runsTests(call)
      ? testOperands(call)
      : call.args.filter((word) => files.some((file) => isUnder(file, tidyPath(word))));
    return (operands.length ? operands : ['.']).map((path) => folder.pathTo(call.folder.at(path).path) || '.');
  });
  // What CI runs apart under such a name may need the network, or take long.
  const plain = given.filter((path) => !END_TO_END.test(path));
  const paths = [...new Set(plain)].filter((path) => !plain.some((other) => other !== path && isUnder(path, other)));
  const others = files.filter((file) => ![...paths, ...(usual.ignored ?? [])].some((path) => isUnder(file, path)));
  // Folders beside CI's, or the code, hold tests that it only has not been told of. Files it names one by one for a reason.
  const homes = paths.map((path) => path.split('/')[0]);
  const places = [...new Set(others.map((file) => posix.dirname(file)))];
  const areKnown = paths.every((path) => files.some((file) => isUnder(file, path)));
  const isBeside = (place: string): boolean =>
    place === '.' || (homes.includes(place.split('/')[0]) && !END_TO_END.test(place));
  const seesAll = wanted.every((one) => one.kind !== 'test' || one.calls.some(toolOf));
  const areFiles = seesAll && paths.every((path) => files.includes(path));
  if (!paths.length || !areKnown || !places.length || (!areFiles && places.some(isBeside))) return undefined;
  const command = [check.command, ...paths.map((path) => quote(path, LOCAL_SHELL))].join(' ');
  const topOf = (place: string): string => place.split('/', homes.includes(place.split('/')[0]) ? 2 : 1).join('/');
  const rest = (areFiles ? others : places.map(topOf)).map((it) => folder.at(it).path);
  const what = `the tests in ${listOf([...new Set(rest)])}`;
  return [{ ...check, command }, offeredWhole(check, what)];
}
