import { unknownToWindows } from '../backends/unknown-command';
import { DEPENDENCIES } from '../ecosystems/dependencies';
import type { Diagnosis } from '../ecosystems/ecosystem';
import { firstAnswer } from '../ecosystems/index';
import type { Places } from '../ecosystems/places';
import { anyOf } from '../ecosystems/shared/text';

const NO_COMMAND = /([^\s:'"]+): (?:command )?not found|command not found: (\S+)/;
const SHELL_SAYS = /^\S*sh: (?:(?:line )?\d+: )?\S+: (?:command )?not found$/m;
const NOT_IN_LAUNCHER = anyOf(DEPENDENCIES.map(({ missingTool }) => missingTool));

export async function missingCommand(output: string, places: Places): Promise<Diagnosis | undefined> {
  const command = unknownToWindows(output) ?? NO_COMMAND.exec(output)?.slice(1).find(Boolean);
  if (!command) return undefined;
  const install = await firstAnswer(DEPENDENCIES, (kind) => kind.installForCommand?.(output, places));
  if (install) {
    const message = `\`${command}\` was not found, and the project's dependencies are not installed. Run \`${install.line}\`.`;
    return { message, install, isMissingTool: true };
  }
  return { message: `\`${command}\` was not found. Install it, or correct the check's command.`, isMissingTool: true };
}

/** A package manager may hide its shell's exit code. The shell's words count where nothing is installed. */
export async function missingFromScript(output: string, places: Places): Promise<Diagnosis | undefined> {
  const found = SHELL_SAYS.test(output) ? await missingCommand(output, places) : undefined;
  return found?.install && found;
}

/** For a launcher that started but has no such program. */
export function missingFromLauncher(output: string): Diagnosis | undefined {
  const tool = NOT_IN_LAUNCHER.exec(output)?.slice(1).find(Boolean);
  return tool ? { message: `\`${tool}\` is not installed. Install it.`, isMissingTool: true } : undefined;
}

export function missingDependency(text: string, folder: string, places: Places): Promise<Diagnosis | undefined> {
  return firstAnswer(DEPENDENCIES, (kind) => kind.missing?.(text, folder, places));
}
