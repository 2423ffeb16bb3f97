// How one check of CI's stands to the checks that are there already.
import { posix } from 'node:path';
import type { Call } from '../../../ecosystems/call';
import { isMarker } from '../../../ecosystems/markers';
import { isUnder, tidyPath } from '../../../ecosystems/shared/paths';
import { ownerOf, runsTests, testOperands, toolOf } from '../../../ecosystems/tools';
import { identityOf, isAlike, isMadeBy, isOtherSuite, targetsOf } from '../../commands/same-calls';
import { otherOptions } from '../../commands/test-options';
import { isAside } from '../../detect/detect';
import type { Detected } from '../../detect/detected';
import { type CiCheck, isDirect } from '../work/checks';
import { type Entry, runningOf } from './entry';

/** One of ours does it all, or does it in another configuration, or none does. */
export type Standing = 'made' | 'variant' | 'new';

const BUILD_FOLDER = /build|bld|out|bin|debug|release|cmake/i;

/** What is left out has been named already, but a part of it may be fit to run. */
export function callsBeside(wanted: CiCheck, entries: readonly Entry[], isFit: boolean): Call[] {
  const counts = ({ check, calls }: Entry): boolean =>
    !check.optional || (!!check.leftOut && !(calls.length > wanted.calls.length && isApart(check)));
  // Its name does not tell of each tool in it that CI calls by itself.
  const isApart = ({ ecosystem }: Detected): boolean =>
    wanted.script ? isFit : isDirect(wanted) && !!ecosystem?.isFallback;
  return entries.filter(counts).flatMap(({ calls }) => calls);
}

export async function standingOf(wanted: CiCheck, made: readonly Call[], entries: readonly Entry[]): Promise<Standing> {
  const { kind, calls } = wanted;
  const above = kind === 'test' ? await fromAbove(await inItsProject(calls[0]!), entries) : undefined;
  const given = above && isDirect(wanted) ? [above] : calls;
  const asked = await Promise.all(given.map(withoutSettled));
  const hasOthers = (call: Call): boolean =>
    (toolOf(call)?.kind ?? 'build') !== 'build' && otherOptions(call, made).length > 0;
  if (!isForeign(wanted) && asked.every((call, at) => isMadeBy(made, call) || isMadeBy(made, given[at]!)))
    return testsItsBuild(wanted, made) ||
      asked.some(hasOthers) ||
      (await Promise.all(asked.map((call) => isPassedOver(call, made)))).includes(true)
      ? 'variant'
      : 'made';
  if (await isStartedByOurs(wanted, entries)) return 'made';
  const hasLike = (call: Call): boolean => made.some((own) => isAlike(own, call) && !isOtherSuite(own, call));
  const isVariant = (isDirect(wanted) || kind === 'test') && calls.some(hasLike);
  return above || isVariant || (await isRunInParts(wanted, entries)) ? 'variant' : 'new';
}

/** Another script may build, and then point the same runner at what it has built. */
const testsItsBuild = ({ kind, isBuilt, script }: CiCheck, made: readonly Call[]): boolean =>
  kind === 'test' && !!isBuilt && !!script && !made.some(({ via }) => via.includes(script));

/** CI may repeat options that the runner's settings add to every call. */
async function withoutSettled(call: Call): Promise<Call> {
  const { options = [] } = (await toolOf(call)?.tool.usualArguments?.(call.folder)) ?? {};
  const { args } = call;
  const isPair = (index: number): boolean => options.includes(`${args[index]} ${args[index + 1]}`);
  return {
    ...call,
    args: args.filter((word, index) => !options.includes(word) && !isPair(index) && !isPair(index - 1)),
  };
}

/** CI may name files that the tool's settings keep it from finding by itself. */
async function isPassedOver(call: Call, made: readonly Call[]): Promise<boolean> {
  const usual = await toolOf(call)?.tool.usualArguments?.(call.folder);
  if (!usual || made.some((own) => isAlike(own, call) && targetsOf(own).length)) return false;
  const roots = usual.targets.map((path) => tidyPath(path.replace(/\/?[^/]*\*.*/, '')));
  const paths = (runsTests(call) ? testOperands(call) : targetsOf(call))
    .map(tidyPath)
    .filter((path) => path !== '.' && !path.includes('$'));
  for (const path of paths) {
    const isOutside = roots.length > 0 && !roots.some((root) => isUnder(path, root) || isUnder(root, path));
    if ((isOutside || usual.ignored?.some((it) => isUnder(path, it))) && (await call.folder.find(path))) return true;
  }
  return false;
}

async function isStartedByOurs({ calls }: CiCheck, entries: readonly Entry[]): Promise<boolean> {
  const [call, ...others] = calls as [Call, ...Call[]];
  for (const { check } of others.length || toolOf(call) ? [] : runningOf(entries))
    if (await check.ecosystem?.starts?.(call.folder.root.at(check.cwd), call, check.command)) return true;
  return false;
}

/** In a folder that CI makes, only tests of its build are ours. Others may be another project's, as may a build among the docs. */
export function isForeign({ isElsewhere, kind, step, calls }: CiCheck): boolean {
  const [call] = calls as [Call];
  const isOfBuild = toolOf(call)?.tool.needsBuild?.(call) && BUILD_FOLDER.test(call.folder.path + step.cwd);
  return (
    isElsewhere && (kind === 'build' ? isAside(step.cwd) : kind === 'test' && !isOfBuild && !step.cwd.includes('$'))
  );
}

/** The projects whose tests it would take in have checks of their own. */
export async function isRunInParts(wanted: CiCheck, entries: readonly Entry[]): Promise<boolean> {
  const [call] = wanted.calls as [Call];
  if (wanted.kind !== 'test' || !isDirect(wanted)) return false;
  const parts = runningOf(entries).filter(({ calls }) => calls.some((own) => identityOf(own) === identityOf(call)));
  const each = parts.map(async ({ check }) => check.ecosystem?.lists?.(call.folder, call.folder.root.at(check.cwd)));
  return (await Promise.all(each)).includes(true);
}

/** The call as if it were made in the project that it is given, by its manifest or its folder. */
async function inItsProject(call: Call): Promise<Call> {
  const manifest = call.args.find((word) => word.includes('/') && isMarker(posix.basename(word)));
  const [given, ...others] = manifest ? [manifest] : targetsOf(call);
  const folder = call.folder.at(manifest ? posix.dirname(manifest) : (given ?? '.'));
  if (!given || others.length || !(await folder.names()).some((name) => isMarker(name, ownerOf(call)))) return call;
  return {
    ...call,
    folder,
    args: call.args.flatMap((word) => (word !== given ? word : manifest ? posix.basename(word) : [])),
  };
}

/** The call as if it were made further up, where the same runner takes in its folder. */
async function fromAbove(call: Call, entries: readonly Entry[]): Promise<Call | undefined> {
  for (const { check, calls } of runningOf(entries)) {
    const { ecosystem, cwd } = check;
    const moved = { ...call, folder: call.folder.root.at(cwd) };
    const isAbove = cwd !== call.folder.path && isUnder(call.folder.path, cwd);
    const isSame = calls.some((own) => isAlike(own, moved) && !own.via.length === !call.via.length);
    if (isAbove && isSame && (await ecosystem?.holds?.(moved.folder, call.folder, [check]))) return moved;
  }
  return undefined;
}
