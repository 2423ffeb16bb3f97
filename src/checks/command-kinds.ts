// What is known of a command that the model asks for, from its words alone.
import { ONLY_LOOKS } from '../config/commands/programs';
import { ECOSYSTEMS } from '../ecosystems/index';

const INSTALLS = ECOSYSTEMS.flatMap(({ dependencies }) => dependencies?.installs ?? []);

/** The manifest and lock file that an install may change. Undefined if the command is no install. */
export function filesOfInstall(words: readonly string[]): string[] | undefined {
  return INSTALLS.find(([pattern]) => pattern.test(words.join(' ')))?.[1];
}

/** Whether the checks need not run again after it, unless it is seen to have changed a file. */
export function onlyLooks(words: readonly string[]): boolean {
  return ONLY_LOOKS.test(words.join(' '));
}
