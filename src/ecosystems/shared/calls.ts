// Short ways to say what a tool's calls look like.
import type { CheckKind } from '../../events/checks';
import { options } from '../../shell/words';
import type { Call } from '../call';
import type { Folder } from '../folder';
import type { Rewriter, Tool } from '../tool';
import type { ToolCall, ToolSyntax } from '../typed-command';

export const TESTS = '{tests}';
export const FOLDER_OPTION = options('-C --prefix --dir --cwd --directory');
/** The options with which most formatters only check. */
export const ONLY_CHECKS = options('-c --check --check-only --diff');
/** The same, for tools that otherwise apply whatever they find. */
export const DRY_RUN = options('--?diff --dry-run --check -n');
/** For `takesTestFiles`, where a runner has no options but the usual ones. */
export const TEST_FILES = {
  except: options(`-[crfCRpkmgutn] --config* --rcfile --require --import --loader --experimental-loader
  --reporters? --test-reporter* --project --setup* --file --global* --test[A-Z]* --env* --cov* --include --source --root*
  --collectCoverageFrom --watch-* --ignore* --exclude --dir --grep --timeout --ui --extension --test-name-pattern`),
};

/** The program and its arguments, each followed by a space. */
export const lineOf = ({ program, args }: Pick<Call, 'program' | 'args'>): string => `${[program, ...args].join(' ')} `;

/** A `kindOf` that gives the first kind whose pattern matches `lineOf` the call. */
export function byLine(patterns: Partial<Record<CheckKind, RegExp>>): NonNullable<Tool['kindOf']> {
  const kinds = Object.keys(patterns) as CheckKind[];
  return (call) => {
    const line = lineOf(call);
    return kinds.find((kind) => patterns[kind]?.test(line));
  };
}

/** A call that rewrites when it has one of these options, and only checks without them. */
export function rewritesWith(call: RegExp, list: string, add?: string[]): Rewriter {
  return { call, when: options(list), drop: options(list), add };
}

type Words = (string | false)[] | undefined;

/** A `narrow` that puts `words` after the tool's name. They are undefined where naming tests would not narrow the run. */
export function narrowing(
  program: RegExp,
  syntax: ToolSyntax,
  words: (call: ToolCall, folder: Folder) => Words | Promise<Words>,
): NonNullable<Tool['narrow']> {
  return async (command, folder) => {
    const call = command.read(program, syntax);
    const rest = call && (await words(call, folder));
    return rest && [...call.head, ...rest].filter(Boolean).join(' ');
  };
}
