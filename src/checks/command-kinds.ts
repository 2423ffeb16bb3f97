// What is known of a command that the model asks for, from its words alone.
import { ECOSYSTEMS } from '../ecosystems/index';
import { anyOf } from '../ecosystems/shared/text';

const INSTALLS = ECOSYSTEMS.flatMap(({ dependencies }) => dependencies?.installs ?? []);
const ONLY_LOOKS = new RegExp(`^(?:${anyOf(ECOSYSTEMS.map(({ commands }) => commands?.onlyLook)).source})(?: |$)`);

/** The manifest and lock file that an install may change. Undefined if the command is no install. */
export function filesOfInstall(words: readonly string[]): string[] | undefined {
  return INSTALLS.find(([pattern]) => pattern.test(words.join(' ')))?.[1];
}

/** Whether the checks need not run again after it, unless it is seen to have changed a file. */
export function onlyLooks(words: readonly string[]): boolean {
  return ONLY_LOOKS.test(words.join(' '));
}
