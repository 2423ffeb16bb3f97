// Whether a call that CI or another script makes is one that the checks make already.
import type { Call } from '../../ecosystems/call';
import type { Folder } from '../../ecosystems/folder';
import { isMarker } from '../../ecosystems/markers';
import { baseName } from '../../ecosystems/path-patterns';
import { lineOf } from '../../ecosystems/shared/calls';
import { isUnder } from '../../ecosystems/shared/paths';
import { ownerOf, toolOf } from '../../ecosystems/tools';
import { valuesOf } from '../../shell/words';
import { otherOptions } from './test-options';

export const END_TO_END = /e2e|end-to-end|integration|acceptance|browser|smoke|(?<!^-| -)bench|fuzz/i;
/** These neither check nor fail, or only prepare. */
const IDLE =
  /^(?:echo|printf|true|exit|(?:un)?set|export|mkdir|rm|rimraf|cp|mv|cat|ls|pwd|grep|tee|cs2pr|test|\[\[?|fi|done|\})$/;
/** One program can be several checks. */
const SUBCOMMAND = /^(?:format|fmt|lint|clippy|vet)$/;
const VERB = /^(?:\.|check|format|fmt|lint|clippy|vet|run|ci|fix|analy[sz]e|tc|typecheck)$/;
/** Options whose values choose other code or other tests, and ones that add some by themselves. */
export const CHOOSES =
  /^(?:-[cmpPF]|--testsuite|--preset|--config(?:uration)?|--project|--manifest-path|--features|--?tags|--group|--activate-profiles|--target)$/;
const USUAL_VALUE = /^(?:\d*$|-|\$|Release$|Debug$|RelWithDebInfo$|x86_64-unknown-linux-gnu$|no:|not )/i;
const LEAVES_OUT = /^--(?:ignore|exclude|deselect|testPathIgnorePatterns)$/;
export const GRANTS = /^(?:-A|--allow-\w+)$/;
const WIDENS =
  /^--?race$|^--(?:check-coverage|cov-fail-under)\b|sanitize=|-Werror|WARNINGS?_AS_ERROR(?!\w*=OFF)|SANITIZ\w*=ON|[wW]arn(?:ings?)?[aA]s[eE]rror|^-[DP](?!CMAKE_|.*(?:skip|colou?r|_TEST(?:S|ING)?[:=]))[\w.:-]+=(?:ON|on|YES|true|TRUE|1)$|^--(?:all-features|no-default-features|(?:include-)?ignored|doctest-modules|unstable-[\w-]+|run-?(?!InBand)\w+)$/;
/** Variables that change how tests are watched, and not which run or against what. */
const ONLY_OBSERVES =
  /COV|COLOR|^(?:CI|CARGO)$|ACTIONS$|TELEMETRY|^PATH$|^TARGET_DIR$|NODE_OPTIONS|DEBUG|TRACE|WARN|LOG|REPORT|RESULT|^(?:(?:JAVA|JRUBY)_OPTS$|CGO_|CARGO_(?:RESOLVER|INCREMENTAL|NET|HTTP)|GO(?!EXPERIMENT|ARCH|OS)(?:_|[A-Z\d]+$)|BUNDLE_(?!GEMFILE)|UV_|PIP_|VIRTUALENV_|TERM$|PYTHON(?!PATH))/;

export const ADDS_WARNINGS = /^PYTHON(?:WARNDEFAULTENCODING|DEVMODE)$/;

/** The calls that do the work. */
export const leavesOf = (calls: readonly Call[]): Call[] =>
  calls.filter(({ delegates, program }) => !delegates && !IDLE.test(program));

export async function withImplied(call: Call): Promise<Call> {
  const implied = (await toolOf(call)?.tool.impliedOptions?.(call)) ?? [];
  return implied.length ? { ...call, args: [...call.args, ...implied] } : call;
}

/** Its file holds other recipes too. */
const isRecipe = ({ script = '' }: Call): boolean => isMarker(baseName(script));

/** One file can be several checks, as in `node make.js lint`. */
function isSameUse(made: Call, call: Call): boolean {
  if (!call.script || made.script !== call.script || isRecipe(call)) return false;
  const start = call.args.findIndex((word) => call.script!.includes(baseName(word))) + 1;
  const task = call.args[start] ?? '';
  // Nothing is known of its options, and a short one may pick another suite.
  const picks = /^[a-z][\w:-]*$/i.test(task) || (start > 0 && /^-(?![vqn])[a-z]$/i.test(task));
  return !picks || made.args.includes(task);
}

/** A runner that is not known, called without the options that our tests give it. */
const isBareForm = (made: Call, call: Call): boolean =>
  !toolOf(call) &&
  !call.script &&
  !call.args.length &&
  made.program === call.program &&
  /^--cov/.test(made.args[0] ?? '');

/** The same for calls of one check, whatever their options. Undefined for what is no known check. */
export function identityOf(call: Call): string | undefined {
  const found = toolOf(call);
  if (!found) return undefined;
  if (found.kind !== 'lint') return `${found.tool.name} ${found.kind}`;
  return `${call.program} ${call.args.slice(0, 2).find((word) => SUBCOMMAND.test(word)) ?? ''}`.trim();
}

export const isAlike = (one: Call, other: Call): boolean =>
  one.folder.path === other.folder.path && identityOf(one) !== undefined && identityOf(one) === identityOf(other);

/** The variables that it sets for its tests. One that makes a warning an error does more than watch. */
export const variablesOf = ({ env, unexported }: Pick<Call, 'env' | 'unexported'>): [string, string][] =>
  Object.entries(env).filter(
    ([name, value]) =>
      (!ONLY_OBSERVES.test(name) ||
        ADDS_WARNINGS.test(name) ||
        (name.endsWith('WARNINGS') && /(?:^|,)error/.test(value))) &&
      !/^$|\/$|^-[vwW]\d?$/.test(value) &&
      !unexported?.includes(name) &&
      (!name.endsWith('ADDOPTS') || otherOptions({ args: value.split(' ') }, []).length > 0),
  );

export function choicesOf(call: Call): string[] {
  const { args } = call;
  const found = toolOf(call);
  const values = valuesOf(args, CHOOSES).filter(
    (value) => !USUAL_VALUE.test(value) && !isMarker(value.replace(/^\.\//, '')),
  );
  const joined = args.map((word, index) => (args[index - 1] === '-D' ? `-D${word}` : word));
  const choices = [...values, ...joined.filter((word) => WIDENS.test(word)), ...(found?.tool.extras?.(call) ?? [])];
  if (found?.kind === 'test') choices.push(...args.filter((word) => END_TO_END.test(word) || GRANTS.test(word)));
  // What is not known may be tests too.
  if (!found || found.kind === 'test') choices.push(...variablesOf(call).map((pair) => pair.join('=')));
  return choices.map((word) =>
    word
      .replace(/^\.\//, '')
      .replace(/^--allow-all$/, '-A')
      .replace(/=on$/i, '=ON'),
  );
}

export function targetsOf(call: Call): string[] {
  // To a test runner, a bare word is as likely a goal or a filter.
  const mayBeBare = toolOf(call)?.kind !== 'test';
  const isPath = (word: string, index: number): boolean =>
    /^[\w.][^=]*$/.test(word) &&
    (/\/|\.\w/.test(word) || (mayBeBare && !VERB.test(word))) &&
    !call.args[index - 1]?.startsWith('-') &&
    !isMarker(baseName(word));
  return call.args.filter(isPath).flatMap((word) => plainPath(word) || []);
}

const plainPath = (word: string): string => word.replace(/^\.\/(?:\.\.\.)?|\/$/g, '');

/** The call as if it were made in `folder`, where all that it is given lies there. */
function seenFrom(folder: Folder, call: Call): Call {
  const manifests = call.args.filter((word) => isMarker(baseName(word)));
  const paths = [...targetsOf(call), ...manifests].map((path) => call.folder.at(path).path);
  if (folder.path === call.folder.path || !paths.length || !paths.every((path) => isUnder(path, folder.path)))
    return call;
  if (!isUnder(folder.path, call.folder.path)) return call;
  const prefix = `${call.folder.pathTo(folder.path)}/`;
  return { ...call, folder, args: call.args.map((word) => word.replace(/^\.\//, '').replace(prefix, '')) };
}

/** The same runner, given other folders. */
export function isOtherSuite(made: Call, call: Call): boolean {
  const [ours, theirs] = [targetsOf(made), targetsOf(call)];
  const overlap = (one: string, other: string): boolean => one.startsWith(other.replace(/\*.*/, ''));
  return (
    ours.length > 0 &&
    theirs.length > 0 &&
    !ours.some((own) => theirs.some((path) => overlap(own, path) || overlap(path, own)))
  );
}

const testsBuildOf = (made: Call, call: Call): boolean =>
  toolOf(made)?.kind === 'test' &&
  ownerOf(made) === ownerOf(call) &&
  toolOf(made)?.tool.buildsApart === toolOf(call)?.tool.buildsApart;

/** What keeps a call to a part of the project: a group of its tests, or the settings of another folder. */
const partsOf = ({ args }: Call): string[] => [
  ...valuesOf(args, /^--(?:group|testsuite|filter)$/),
  ...valuesOf(args, /^(?:-p|--project)$/).filter((path) => /\w\/.*\.json$/.test(path)),
];

export function isMadeBy(calls: readonly Call[], given: Call): boolean {
  const found = toolOf(given);
  return calls.some((made) => {
    const call = found?.kind === 'test' ? seenFrom(made.folder, given) : given;
    // CI goes into the folder of its own build to start the same tests.
    const isInBuild =
      found?.tool.needsBuild?.(call) &&
      !found.tool.extras?.(call).length &&
      isUnder(call.folder.path, made.folder.path);
    if (isInBuild && found?.kind === 'test' && testsBuildOf(made, call)) return true;
    if (made.folder.path !== call.folder.path) return false;
    if (made.mayFail && !call.mayFail && found && found.kind !== 'test') return false;
    if (found && found.kind !== 'build' && !partsOf(made).every((part) => partsOf(call).includes(part))) return false;
    const picks = found?.tool.picksPart?.(made);
    const parts = picks && !valuesOf(made.args, picks).length ? valuesOf(call.args, picks) : [];
    if (!choicesOf(call).every((choice) => parts.includes(choice) || choicesOf(made).includes(choice))) return false;
    if (lineOf(made) === lineOf(call) || isSameUse(made, call) || isBareForm(made, call)) return true;
    // Tests compile what they test.
    if (found?.kind === 'build')
      return testsBuildOf(made, call) && !call.via.length && !toolOf(made)?.tool.buildsNothing;
    if (!isAlike(made, call)) return false;
    const [theirs, ours] = [targetsOf(call), targetsOf(made)];
    const leftOut = valuesOf(made.args, LEAVES_OUT).flatMap((list) => list.split(',').map(plainPath));
    const named = call.args.filter((_, index) => !LEAVES_OUT.test(call.args[index - 1] ?? '')).map(plainPath);
    const isIn = (path: string, pattern: string): boolean =>
      pattern.includes('*')
        ? pattern.split('/').some((name) => /^\w+$/.test(name) && path.split('/').includes(name))
        : isUnder(path, pattern);
    if (named.some((path) => leftOut.some((pattern) => pattern && isIn(path, pattern)))) return false;
    return !ours.length || (theirs.length > 0 && theirs.every((path) => ours.some((own) => path.startsWith(own))));
  });
}
