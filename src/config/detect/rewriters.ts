// The calls that rewrite the project's files, and how to make each only check them.
import type { Call } from '../../ecosystems/call';
import { DEPENDENCIES } from '../../ecosystems/dependencies';
import { INSTALLS_TOOLS, RELEASES, ONLY_SENDS } from '../../ecosystems/general/harms';
import { ONLY_CHECKS, lineOf } from '../../ecosystems/shared/calls';
import type { Remedy } from '../../ecosystems/tool';
import { TOOLS, toolOf } from '../../ecosystems/tools';

const REWRITERS = TOOLS.flatMap(({ rewrites = [] }) => rewrites);
const INSTALLS = DEPENDENCIES.flatMap(({ installs = [] }) => installs);
/** These fill a cache, as the build itself would, or only say what they would do. */
const ONLY_FETCHES = /^(?:mod download|fetch)\b|(?:^| )--?(?:diff|check|dry-run)\b/;
const FIXING_SCRIPT = /^(?:format|fmt)$|(?:^|[:-])fix(?:$|[:-])/;
const ONLY_READS = /^(?:echo|printf|test|\[\[?|case|grep|-.*)$/;
/** Formatting what a build has just made changes nothing of the user's. */
const BUILD_OUTPUT = /^(?:\.\/)?(?:dist|build|out|coverage)(?:\/|$)/;

/** What a call with a remedy does, as the user is told. */
export function harmOf(call: Call): string {
  const line = lineOf(call);
  if (RELEASES.test(line) || ONLY_SENDS.test(line)) return 'uploads';
  return INSTALLS_TOOLS.test(line) ? 'installs' : 'rewrites files';
}

export function isInstall(call: Call): boolean {
  // A launcher may ask for a version, as in `npm@7 ci`.
  const line = lineOf(call).replace(/^(\w+)@\S+/, '$1');
  return INSTALLS.some(([install]) => install.test(line.trim()));
}

/** A program that is not known, in a script that is there to change files. */
export const isUnknownFixer = (call: Call): boolean =>
  FIXING_SCRIPT.test(call.via.findLast(Boolean) ?? '') &&
  !call.delegates &&
  !toolOf(call) &&
  !ONLY_READS.test(call.program) &&
  !REWRITERS.some(({ call: known, add }) => add && known.test(lineOf(call))) &&
  !call.args.some((word) => ONLY_CHECKS.test(word));

/** Undefined for a call that rewrites nothing. */
export async function remedyFor(call: Call): Promise<Remedy | undefined> {
  const { program, args } = call;
  if (isInstall(call) && !ONLY_FETCHES.test(args.join(' '))) return {};
  if (ONLY_SENDS.test(lineOf(call))) return { drop: /^/ };
  if (harmOf(call) !== 'rewrites files' && !args.includes('--dry-run')) return {};
  if (ONLY_READS.test(program) || (call.delegates && !call.script)) return undefined;
  const targets = args.filter((word) => !word.startsWith('-'));
  if (args.includes('--version') || (targets.length && targets.every((word) => BUILD_OUTPUT.test(word))))
    return undefined;
  const line = lineOf(call);
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  const rewriter = REWRITERS.find(
    ({ call, when, unless }) => call.test(line) && (!when || has(when)) && !(unless && has(unless)),
  );
  if (rewriter) return rewriter;
  if (isUnknownFixer(call)) return {};
  const add = (await toolOf(call)?.tool.againstSettings?.(call)) ?? [];
  return add.length ? { add } : undefined;
}
