// The manual's tables of what the code already knows, as Markdown. To change a description, change it at its source.
import type { Command, Option } from 'commander';
import * as z from 'zod/mini';
import manifest from '../package.json';
import { createProgram } from '../src/cli/program';
import { configSchema } from '../src/config/schema';
import type { Outcome } from '../src/events/events';
import { OUTCOME_LABELS } from '../src/events/wording';
import { exitCodeFor } from '../src/publish/result';

const OUTCOME_MEANINGS: Record<Outcome, string> = {
  green: 'Every check passes, and [the evidence holds](green.md)',
  fixed: 'The failures that you chose are fixed, and no new one appeared',
  suspect: 'The checks pass, but the evidence does not hold',
  flaky: 'Only flaky tests fail',
  stalled: 'The model was getting nowhere',
  'over-budget': 'The run reached a cap',
  'needs-human': 'It needs an answer or a permission, or you switched branch',
  proposed: 'A dry run has a patch',
  'not-reproduced': '`ci` found nothing failing',
  failing: '**Run Checks** or the MCP server found failures',
  error: 'The config, the model or a check could not be used',
  cancelled: 'You stopped it',
};
/** The reference names these once, for all commands. */
const COMMON_FLAGS = ['--cwd', '--json'];

const { contributes } = manifest;
const code = (text: string): string => `\`${text}\``;
const sentence = (text: string): string => text[0].toUpperCase() + text.slice(1);
const either = new Intl.ListFormat('en-GB', { type: 'disjunction' });
const both = new Intl.ListFormat('en-GB');
const shortName = (id: string): string => id.replace('fixUntilGreen.', '');
const titleOf = (id: string): string => contributes.commands.find(({ command }) => command === id)!.title;

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '-'), ...rows].map(line).join('\n');
}

function cliCommands(parent = createProgram(() => {})): Command[] {
  return parent.commands.flatMap((command) => [command, ...cliCommands(command)]);
}

const nameOf = (command: Command): string =>
  command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();

function commands(): string {
  const rows = cliCommands().map((command) => [
    code([nameOf(command), ...command.registeredArguments.map((argument) => `<${argument.name()}>`)].join(' ')),
    sentence(command.description()),
  ]);
  return table(['Command', 'What it does'], rows);
}

/** A flag that several commands share stands once, under a heading that names them all. */
function flags(): string {
  const shared = new Map<string, { option: Option; takenBy: string[] }>();
  for (const command of cliCommands())
    for (const option of command.options.filter(({ long }) => !COMMON_FLAGS.includes(long!))) {
      const key = option.flags + option.description;
      if (!shared.has(key)) shared.set(key, { option, takenBy: [] });
      shared.get(key)!.takenBy.push(code(nameOf(command)));
    }
  const groups = new Map<string, string[][]>();
  for (const { option, takenBy } of shared.values()) {
    const usage = option.argChoices ? `${option.long} ${option.argChoices.join('|')}` : option.flags;
    const byDefault = option.defaultValue ? ` (default: ${code(option.defaultValue)})` : '';
    const heading = both.format(takenBy);
    groups.set(heading, [...(groups.get(heading) ?? []), [code(usage), sentence(option.description) + byDefault]]);
  }
  return [...groups].map(([heading, rows]) => `For ${heading}:\n\n${table(['Flag', 'Meaning'], rows)}`).join('\n\n');
}

function config(): string {
  const { properties } = z.toJSONSchema(configSchema);
  const rowsOf = (keys: object, prefix = ''): string[][] =>
    Object.entries(keys)
      .filter(([, { description }]) => description)
      .flatMap(([key, { description, properties: inner }]) =>
        inner ? rowsOf(inner, `${key}.`) : [[code(prefix + key), description]],
      );
  const keys = (of: object): string => table(['Key', 'Meaning'], rowsOf(of));
  const { checks, actions } = properties;
  return [
    keys(properties),
    'A check has:',
    keys(checks.items.properties),
    'An action has:',
    keys(actions.items.properties),
  ].join('\n\n');
}

function settings(): string {
  const all = contributes.configuration.flatMap(({ properties }) => Object.entries(properties));
  const rows = all.map(([id, setting]) => {
    const meaning = setting.markdownDescription
      // Links to commands and to other settings work only in the editor.
      .replace(/\[([^\]]+)\]\(command:[^)]+\)/g, '**$1**')
      .replace(/#fixUntilGreen\.(\w+)#/g, '$1');
    const values = setting.enum ? ` It can be ${either.format(setting.enum.map(code))}.` : '';
    const hasDefault = typeof setting.default !== 'object' && setting.default !== '';
    return [code(shortName(id)), hasDefault ? code(String(setting.default)) : '', meaning + values];
  });
  return table(['Setting', 'Default', 'Meaning'], rows);
}

function palette(): string {
  const hidden = contributes.menus.commandPalette.filter(({ when }) => when === 'false').map(({ command }) => command);
  return contributes.commands
    .filter(({ command }) => !hidden.includes(command))
    .map(({ command, title }) => `- ${title} (${code(shortName(command))})`)
    .join('\n');
}

function keys(): string {
  const spelled = (key: string): string => code(key.split('+').map(sentence).join('+'));
  const rows = contributes.keybindings
    // These are the keys that accept and reject, pressed outside the diff.
    .filter(({ command }) => shortName(command) !== 'openReview')
    .map(({ command, key, mac }) => [titleOf(command), spelled(key), spelled(mac)]);
  return table(['Action', 'Keys', 'On macOS'], rows);
}

function outcomes(): string {
  const rows = (Object.keys(OUTCOME_LABELS) as Outcome[]).map((outcome) => {
    const label = OUTCOME_LABELS[outcome];
    const shownAs = label.toLowerCase() === outcome.replace('-', ' ') ? '' : ` ("${label}")`;
    return [code(outcome) + shownAs, OUTCOME_MEANINGS[outcome], String(exitCodeFor(outcome))];
  });
  return table(['Outcome', 'Meaning', 'Exit code'], rows);
}

export const TABLES: Record<string, () => string> = { commands, flags, config, settings, palette, keys, outcomes };
