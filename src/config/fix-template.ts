import type { Folder } from '../ecosystems/folder';
import { firstAnswer } from '../ecosystems/index';
import { TOOLS } from '../ecosystems/tools';
import { TypedCommand } from '../ecosystems/typed-command';
import { splitCommands } from '../shell/shell';
import { scriptCalledBy } from './commands/programs';

/** A command that repairs what `command` complains of, if that runs a known linter or formatter. */
export async function fixTemplate(command: string, folder: Folder, depth = 0): Promise<string | undefined> {
  const whole = await firstAnswer(TOOLS, (tool) => tool.fixLine?.(command));
  if (whole) return whole;
  const commands = depth > 3 ? [] : (splitCommands(command) ?? []);
  if (commands.some(([first]) => first === 'cd')) return undefined;
  const fixes = await Promise.all(commands.map((words) => fixFor(words, folder, depth)));
  return fixes.filter(Boolean).join(' && ') || undefined;
}

async function fixFor(words: string[], folder: Folder, depth: number): Promise<string | undefined> {
  const script = await scriptCalledBy(words, folder);
  if (!script) return firstAnswer(TOOLS, (tool) => tool.fix?.(new TypedCommand(words)));
  const inner = await fixTemplate(script.line, folder, depth + 1);
  return inner
    ?.split(' && ')
    .map((line) => script.outside(line))
    .join(' && ');
}
