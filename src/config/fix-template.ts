import type { Folder } from './folder';
import { scriptCalledBy, toolCommand } from './npm';
import { splitCommands } from './shell';
import { indexOfTool, options, outsideScript, readToolCall } from './tool-call';

const ESLINT = {
  takesValue: options('-c --config --ext -f --format --max-warnings --ignore-* --cache-* --rule --rulesdir'),
  switches: options('--cache --quiet --color --fix --no-* --report-unused-disable-directives'),
};
const RUFF = {
  takesValue: options('--config --select --ignore --extend-* --output-format --exclude --target-version'),
  switches: options('-q --quiet --preview --check --diff --no-*'),
};

/** A command that repairs what `command` complains of, if that runs a known linter or formatter. */
export async function fixTemplate(command: string, folder: Folder, depth = 0): Promise<string | undefined> {
  // gofmt exits with 0 whatever it finds, so a check always wraps it in other shell syntax.
  if (/\bgofmt( -\w+)* -s?[ld]\b/.test(command)) return / -s/.test(command) ? 'gofmt -s -w .' : 'go fmt ./...';
  const commands = depth > 3 ? [] : (splitCommands(command) ?? []);
  if (commands.some(([first]) => first === 'cd')) return undefined;
  const fixes = await Promise.all(commands.map((words) => fixFor(words, folder, depth)));
  return fixes.filter(Boolean).join(' && ') || undefined;
}

async function fixFor(words: string[], folder: Folder, depth: number): Promise<string | undefined> {
  const script = await scriptCalledBy(words, folder);
  if (script) {
    const inner = await fixTemplate(script.line, folder, depth + 1);
    const launch = (line: string): string => toolCommand(script.manager, line);
    return inner
      ?.split(' && ')
      .map((line) => outsideScript(line, launch))
      .join(' && ');
  }
  const without = (unwanted: RegExp): string => words.filter((word) => !unwanted.test(word)).join(' ');
  const eslint = readToolCall(words, /^eslint$/, ESLINT);
  if (eslint) return [...eslint.head, ...eslint.options.filter((word) => word !== '--fix'), '--fix {files}'].join(' ');
  const ruff = readToolCall(words, /^ruff$/, RUFF);
  if (ruff?.targets[0] === 'check')
    return [
      ...ruff.head,
      'check',
      ...ruff.options.filter((word) => !word.startsWith('--no-fix')),
      '--fix {files}',
    ].join(' ');
  if (ruff?.targets[0] === 'format') return without(/^--(check|diff)$/);
  if (indexOfTool(words, /^prettier$/) !== undefined) return `${without(/^(--check|-c|--list-different|-l)$/)} --write`;
  const formatsRust = indexOfTool(words, /^rustfmt$/) !== undefined || /^cargo( \+\S+)? fmt /.test(words.join(' '));
  return formatsRust ? without(/^--check$/).replace(/ --$/, '') : undefined;
}
