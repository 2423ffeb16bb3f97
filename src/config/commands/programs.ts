// How the programs that start other programs read their command lines.
import type { Call, ScriptCall, ScriptRun } from '../../ecosystems/call';
import type { Folder } from '../../ecosystems/folder';
import { ECOSYSTEMS, firstAnswer } from '../../ecosystems/index';
import { anyOf } from '../../ecosystems/shared/text';

export const COMMANDS = ECOSYSTEMS.flatMap(({ commands }) => commands ?? []);
export const WRAPPERS = new Map(COMMANDS.flatMap(({ wrappers = {} }) => Object.entries(wrappers)));
export const INTERPRETERS = COMMANDS.flatMap(({ interpreters = [] }) => interpreters);
export const CODE_FILE = new RegExp(`\\.(?:${anyOf(COMMANDS.map(({ codeFiles }) => codeFiles)).source})$`);
export const TOOL_SCRIPT = anyOf(COMMANDS.map(({ toolScripts }) => toolScripts));
export const ONLY_LOOKS = new RegExp(`^(?:${anyOf(COMMANDS.map(({ onlyLook }) => onlyLook)).source})(?: |$)`);

export const SHELL = /^(?:sh|bash|zsh|dash|ksh|source|\.)$/;
export const SHELL_VALUES = /^(?:[-+][a-z]*[oO]|--rcfile|--init-file)$/;

export function scriptsRunBy(call: Call): Promise<ScriptRun[] | undefined> {
  return firstAnswer(COMMANDS, (commands) => commands.scriptsRunBy?.(call));
}

export function scriptCalledBy(words: readonly string[], folder: Folder): Promise<ScriptCall | undefined> {
  return firstAnswer(COMMANDS, (commands) => commands.scriptCalledBy?.(words, folder));
}
