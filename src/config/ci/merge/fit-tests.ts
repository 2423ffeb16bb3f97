// The tests that a manifest suggests are not always in a form that can pass here.
import type { Call } from '../../../ecosystems/call';
import type { Hints } from '../../../ecosystems/detection';
import type { Folder } from '../../../ecosystems/folder';
import { lineOf } from '../../../ecosystems/shared/calls';
import { toolOf } from '../../../ecosystems/tools';
import { groupBy } from '../../../events/group-by';
import { LOCAL_SHELL, quote } from '../../../shell/shell';
import { callsOf } from '../../commands/calls';
import { END_TO_END, choicesOf, identityOf, isAlike, isMadeBy, leavesOf, variablesOf } from '../../commands/same-calls';
import { leavesOut, optionsToTakeOver } from '../../commands/test-options';
import { type Detected, describe, offeredWhole } from '../../detect/detected';
import { readOnly, surveyWith } from '../../detect/read-only';
import { OTHER_SYSTEM, SERVICES } from '../read/step';
import type { CiCheck } from '../work/checks';
import { kindByName } from '../work/names';
import { inFoldersOfCi } from './folders';
import { isEndToEnd } from './may-run';
import { REACHES_DATA, usualVariables } from './variables';

/** Options that compile more of the code in, or let it reach files. Those that are captured take no value. */
const ADDS_CODE = /^(?:--features|--?tags|(--all-features|--doctest-modules|-A|--allow-\w+))(=|$)/;

const OWN_ENTRY = /^\.\/[\w/-]*tests?\.sh(?= |$)/;
const DOCTESTS = '--doctest-modules';

/** The same tests run without the race detector, and without the benchmarks. */
const unwatched = (call: Call): Call => ({
  ...call,
  args: call.args.filter((word) => !/^--?(?:race$|bench\b)/.test(word)),
});

/** What takes the place of a check that makes `calls`. */
export async function fitted(
  given: Detected,
  calls: readonly Call[],
  wanted: readonly CiCheck[],
  root: Folder,
  hints: Hints,
): Promise<Detected[]> {
  if (given.kind !== 'test' && given.ecosystem?.isFallback && isStale(calls, wanted))
    return [{ ...given, optional: true, leftOut: undefined }];
  if (given.kind !== 'test' || (given.optional && !given.leftOut) || given.ecosystem?.isFallback) return [given];
  const env = { ...(await usualVariables(calls, wanted, root.at(given.cwd))), ...given.env };
  const check = Object.keys(env).length ? { ...given, env } : given;
  if (calls.length === 1 && !calls[0]!.via.length) {
    const [own] = calls as [Call];
    const entry = await ownEntry(own, wanted, root);
    if (entry) return [{ ...check, command: entry }];
    const wide = await widened(check, own, wanted);
    const [fit = wide, ...rest] = withOptions(wide, own, wanted);
    return [...((!wide.command.includes(DOCTESTS) && (await inFoldersOfCi(fit, own, wanted))) || [fit]), ...rest];
  }
  if (
    calls.length &&
    calls.every((call) => toolOf(call) && !call.via.length) &&
    !check.leftOut &&
    !calls.some(isEndToEnd)
  )
    return withOptions(check, calls.at(-1)!, wanted);
  const isUnfit = !!check.leftOut || calls.some(isEndToEnd);
  const unused = unusedScripts(calls, wanted);
  const used = calls.filter((call) => !unused.includes(call));
  const parts = isUnfit || unused.length ? await harmlessParts(check, used, root, hints) : [];
  const reason = isUnfit
    ? 'Some of it installs, rewrites files or may need a browser, so only its other tests run.'
    : 'CI is not seen to run it.';
  const leftOut = { what: `the rest of ${describe(check)}`, reason, isTests: false };
  return parts.length ? [...parts, { ...check, optional: true, leftOut }] : [check];
}

/** CI can be read, and makes none of this recipe's calls. */
function isStale(calls: readonly Call[], wanted: readonly CiCheck[]): boolean {
  const inCi = wanted.flatMap((one) => one.calls).map(lineOf);
  return (
    wanted.some(({ kind }) => kind === 'test') &&
    calls.some(toolOf) &&
    !calls.some((call) => inCi.includes(lineOf(call)))
  );
}

/** The script through which CI always starts this runner, if all that it does besides is to set variables. */
async function ownEntry(own: Call, wanted: readonly CiCheck[], root: Folder): Promise<string | undefined> {
  const runs = wanted.filter(({ calls }) => calls.some((call) => isAlike(own, call)));
  const [script, ...others] = new Set(runs.map(({ step }) => OWN_ENTRY.exec(step.line)?.[0]));
  if (!script || others.length || LOCAL_SHELL !== 'sh' || own.folder.path !== '.') return undefined;
  const [call, ...more] = leavesOf(await callsOf(script, root));
  const variables = call ? variablesOf(call).map((pair) => pair.join('=')) : [];
  const isPlain = !!call && !more.length && isAlike(own, call) && !variables.some((it) => REACHES_DATA.test(it));
  return isPlain && variables.length ? script : undefined;
}

/** Where CI runs some of the test scripts that a script starts, the unknown programs of the others, and linters in a form that CI lacks. */
function unusedScripts(calls: readonly Call[], wanted: readonly CiCheck[]): Call[] {
  const inCi = wanted.flatMap((one) => one.calls);
  const scripts = new Set(inCi.flatMap(({ via }) => via));
  const inner = calls.filter(
    (call) => kindByName(call.via[1] ?? '') === 'test' || (!!call.via[1] && toolOf(call)?.kind === 'test'),
  );
  if (!inner.some(({ via }) => scripts.has(via[1]!)) || scripts.has(inner[0]!.via[0]!)) return [];
  const isInCi = (call: Call): boolean =>
    inner.some(
      ({ via }) =>
        via[1] === call.via[1] && via.slice(1).some((name) => kindByName(name) === 'test' && scripts.has(name)),
    );
  const isOtherLinter = (call: Call): boolean =>
    !!call.via[1] &&
    !scripts.has(call.via[1]) &&
    (toolOf(call)?.kind ?? 'test') !== 'test' &&
    !inCi.some((it) => lineOf(it) === lineOf(call));
  return [...inner.filter((call) => !isInCi(call) && !toolOf(call)), ...calls.filter(isOtherLinter)];
}

/** The test scripts that a script starts, `depth` down. None if it also starts a runner itself, which would be lost. */
async function harmlessParts(
  check: Detected,
  calls: readonly Call[],
  root: Folder,
  hints: Hints,
  depth = 1,
): Promise<Detected[]> {
  const isTest = (call: Call): boolean => toolOf(call)?.kind === 'test';
  const scriptAt = ({ via }: Call, at: number): string => via.filter(Boolean)[at] ?? '';
  const commandFor = async (name: string, cwd: string): Promise<string | undefined> =>
    check.ecosystem?.scriptCheck?.(name, root.at(cwd), surveyWith(hints));
  const parts: Detected[] = [];
  for (const [name, all] of groupBy(calls, (call) => scriptAt(call, depth))) {
    if (!name && all.some(isTest)) return [];
    if (!name || END_TO_END.test(name) || /^(?:pre|post)test/.test(name)) continue;
    // A script that is not this package's own is one of each package of the workspace.
    const isOwn = name !== scriptAt(all[0]!, depth - 1) && (await commandFor(name, check.cwd));
    for (const [cwd, own] of groupBy(all, ({ folder }) => (isOwn ? check.cwd : folder.path))) {
      const isTests = own.some(isTest) || (kindByName(name) === 'test' && own.some((call) => !toolOf(call)));
      const command = isTests && (await commandFor(name, cwd));
      if (!command) continue;
      const part = { ...check, name, command, cwd, optional: false, leftOut: undefined };
      if (cwd !== check.cwd) part.isMember = true;
      if (own.some(isEndToEnd)) parts.push(...(await harmlessParts(part, own, root, hints, depth + 1)));
      else parts.push(await readOnly<Detected>(part, root.at(cwd), hints));
    }
  }
  return parts.filter(({ optional }) => !optional);
}

/** CI may always leave out tests that cannot pass there, or always take a warning for a failure. */
function withOptions(check: Detected, own: Call, wanted: readonly CiCheck[]): Detected[] {
  const isOurs = (call: Call): boolean =>
    identityOf(call) === identityOf(own) &&
    isMadeBy([{ ...own, args: [...own.args, ...optionsToTakeOver(own, [call]).flat()] }], { ...call, env: {} });
  const calls = wanted
    .flatMap(({ calls, step }) => (step.needs === OTHER_SYSTEM ? [] : calls))
    .map(unwatched)
    .filter(isOurs);
  const added = check.command.replaceAll(/["']/g, '').endsWith(lineOf(own).trim()) ? optionsToTakeOver(own, calls) : [];
  const words = (all: string[][]): string[] => all.flat().map((word) => quote(word, LOCAL_SHELL));
  const fit = { ...check, command: [check.command, ...words(added)].join(' ') };
  const what = `the tests that \`${words(added.filter(leavesOut)).join(' ')}\` leaves out`;
  return added.some(leavesOut) ? [fit, offeredWhole(check, what)] : [fit];
}

/** Tests may not pass, or even compile, without the features, tags or variables that CI always gives. */
async function widened(check: Detected, own: Call, wanted: readonly CiCheck[]): Promise<Detected> {
  const runsWith = (needs?: string): Call[] =>
    wanted
      .flatMap(({ calls, step, isElsewhere }) => (step.needs !== needs || isElsewhere ? [] : calls))
      .filter((call) => isAlike(own, call))
      .map(unwatched);
  const plain = runsWith();
  // Beside servers, a variable mostly leads to them.
  const calls = plain.length ? plain : runsWith(SERVICES).map((call) => ({ ...call, env: {} }));
  if (calls.some((call) => isMadeBy([own], call))) return check;
  const takesValue = (word = ''): boolean => ADDS_CODE.exec(word)?.slice(1).join('') === '';
  // Options go after the program and its subcommand, and so before the packages.
  const head = [own.word, ...own.args.slice(0, 1)].join(' ');
  for (const call of calls) {
    const { args } = call;
    const added = args.filter((word, index) => ADDS_CODE.test(word) || takesValue(args[index - 1]));
    const rest = args.filter((word) => !added.includes(word));
    const needsMore = choicesOf({ ...call, env: {}, args: rest }).length > 0;
    const variables = variablesOf(call);
    const all = [...added, ...variables.flat()].join();
    if (!all || needsMore || isEndToEnd(call) || END_TO_END.test(all) || /[$`]|nightly|unstable/.test(all)) continue;
    if (variables.some((pair) => REACHES_DATA.test(pair.join('=')))) continue;
    const words = added.includes(DOCTESTS) ? await withPlaces(added, call) : added;
    if (!words || words.includes('') || (words.length && !check.command.includes(head))) continue;
    const options = words.map((word) => ` ${quote(word, LOCAL_SHELL)}`).join('');
    const command = check.command.replace(head, () => head + options);
    return {
      ...check,
      command,
      ...(variables.length > 0 && { env: { ...check.env, ...Object.fromEntries(variables) } }),
    };
  }
  return check;
}

/** Doctests import every module that they are given, so CI's own folders go with them. It may name the installed copy of one. */
async function withPlaces(options: string[], call: Call): Promise<string[] | undefined> {
  const operands = call.args.filter(
    (word, index) => /^[^-]/.test(word) && !/^-[^=]*$/.test(call.args[index - 1]?.replace(DOCTESTS, '') ?? ''),
  );
  const paths = operands.map((word) => word.replace(/^(?:\$_|\.)\/|\/$/g, ''));
  const found = await Promise.all(paths.map((path) => call.folder.find(path, `src/${path}`)));
  return found.every((path) => path !== undefined) ? [...options, ...found] : undefined;
}
