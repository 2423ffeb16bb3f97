import type { Folder } from '../ecosystems/folder';
import { firstAnswer } from '../ecosystems/index';
import { TOOLS } from '../ecosystems/tools';
import { TypedCommand } from '../ecosystems/typed-command';
import { splitCommands } from '../shell/shell';
import { scriptCalledBy } from './commands/programs';

/** A command that runs only `{tests}`, if `command` runs a known runner and can really be narrowed. */
export async function focusTemplate(command: string, folder: Folder, depth = 0): Promise<string | undefined> {
  const whole = await firstAnswer(TOOLS, (tool) => tool.narrowLine?.(command));
  if (whole) return whole;
  const [words, ...others] = splitCommands(command) ?? [];
  if (!words || others.length || depth > 3) return undefined;

  const script = await scriptCalledBy(words, folder);
  if (!script) return firstAnswer(TOOLS, (tool) => tool.narrow?.(new TypedCommand(words), folder));
  const inner = await focusTemplate(script.line, folder, depth + 1);
  if (!inner) return undefined;
  const appended =
    inner.startsWith(`${script.line} `) && script.withArguments(command, inner.slice(script.line.length + 1));
  return appended || (script.prepared ? undefined : script.outside(inner));
}
