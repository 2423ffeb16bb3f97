import { UserError } from '../../events/errors';
import { plural } from '../../events/wording';
import { frame } from '../frame';
import { aboutHiddenFiles } from '../hidden-names';
import { LIMITS } from '../limits';
import { withoutRoot } from '../paths';
import type { Reader } from '../reader';
import { clipLine, linesOf, takeWithin } from '../text';
import { Clock } from './clock';
import { compilePattern } from './pattern';

const SHOWN_COLUMNS = 500;
const LOCATION = /^\s*--> /;

/** What the checks last printed. */
export interface CheckOutputs {
  /** Those that may be read, which no held-out check may. */
  checks: readonly { name: string; cwd: string }[];
  outputOf(check: string): Promise<string | undefined>;
}

interface Asked {
  check: string;
  pattern?: string;
  start?: number;
}

export async function readOutput(
  { check: name, pattern, start = 1 }: Asked,
  outputs: CheckOutputs | undefined,
  reader: Reader,
  signal: AbortSignal,
): Promise<string> {
  const check = outputs?.checks.find((one) => one.name === name);
  if (!check) {
    const names = outputs?.checks.map((one) => `"${one.name}"`).join(', ');
    throw new UserError(`No check by that name can be read.${names ? ` Use one of ${names}.` : ''}`);
  }
  const output = await outputs?.outputOf(name);
  if (output === undefined) throw new UserError(`There is no output of "${name}" yet.`);
  const all = linesOf(withoutRoot(reader.mask(output), reader.root));
  const isHidden = aboutHiddenFiles(all, check.cwd, reader);
  const lines = all.filter((_, index) => !isHidden[index]);
  if (!lines.length) return 'It printed nothing that can be shown.';
  if (start > lines.length) throw new UserError(`The output has ${plural(lines.length, 'line')}.`);
  if (pattern) return matching(lines, pattern, start, signal);

  const page = lines.slice(start - 1, start - 1 + LIMITS.outputLines).map((line) => clipLine(line, SHOWN_COLUMNS));
  const shown = takeWithin(page, LIMITS.outputBytes);
  const end = start + shown.length - 1;
  const text = frame('output', { check: name, lines: `${start}-${end} of ${lines.length}` }, `${shown.join('\n')}\n`);
  return end < lines.length ? `${text}\nGo on with start_line ${end + 1}.` : text;
}

async function matching(lines: string[], pattern: string, start: number, signal: AbortSignal): Promise<string> {
  const matches = await compilePattern(pattern);
  const clock = new Clock(signal);
  const found: { index: number; text: string }[] = [];
  let [heading, lastShown] = [-1, -1];
  for (const [index, line] of lines.entries()) {
    if (clock.isTired && !(await clock.rest())) break;
    if (/^\S/.test(line)) heading = index;
    if (index < start - 1 || index <= lastShown || !matches(line)) continue;
    // Linters put the file in a heading above their messages, or in a line below each.
    const below = LOCATION.test(lines[index + 1] ?? '') ? index + 1 : index;
    const shown = [...new Set([heading, index, below])].filter((at) => at > lastShown);
    const text = shown.map((at) => `${at + 1}: ${clipLine(lines[at] ?? '', SHOWN_COLUMNS)}`).join('\n');
    found.push({ index, text });
    lastShown = below;
  }
  const texts = found.slice(0, LIMITS.outputLines).map(({ text }) => text);
  const shown = takeWithin(texts, LIMITS.outputBytes);
  const text = shown.length ? frame('matches', {}, shown.join('\n')) : 'No line matches.';
  const next = found[shown.length];
  if (next) return `${text}\n${found.length - shown.length} more match. Go on with start_line ${next.index + 1}.`;
  return clock.ranOut ? `${text}\nStopped after ${LIMITS.searchSeconds} s. Simplify the pattern.` : text;
}
