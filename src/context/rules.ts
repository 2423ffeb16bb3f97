// A long list of diagnostics in a few lines: every rule, how often it is broken, and one example.
import type { Failure } from '../events/checks';
import { groupBy } from '../events/group-by';
import { plural } from '../events/wording';
import { clipLine, sizeOf, takeWithin } from './text';

const EXAMPLE_LENGTHS = [160, 80, 40];
const LEADING_CODE = /^\[?([A-Z]{1,8}-?\d{1,5})\b/;
/** What is quoted, or looks like a name or a number, differs from one case of a rule to the next. */
const PARTICULARS = /(["'`‘“]).*?["'`’”]|(?<=: ).*|(?<!\S)\S*(?:[\d_]|\.\w|[a-z][A-Z])\S*/g;

export function isDiagnostic({ kind, rule }: Failure): boolean {
  return kind === 'diagnostic' || rule !== undefined;
}

/** The most broken rule first. */
export function describeRules(diagnostics: readonly Failure[], bytes: number): string {
  const rules = [...groupBy(diagnostics, ruleOf)].sort(([, a], [, b]) => b.length - a.length);
  const files = new Set(diagnostics.flatMap(({ file }) => file ?? [])).size;
  const heading = `${plural(diagnostics.length, 'problem')}${files ? ` in ${plural(files, 'file')}` : ''}, by rule:`;
  const rows = (length: number): string[] =>
    rules.map(([rule, all]) => {
      const [first] = all;
      const shown = first && length ? `, as ${exampleOf(first, length)}` : '';
      return `${all.length} × ${rule}${shown}`;
    });
  const fitting = EXAMPLE_LENGTHS.map(rows).find((all) => sizeOf(all.join('\n')) <= bytes);
  const shown = fitting ?? takeWithin(rows(0), bytes);
  const more = rules.length - shown.length;
  return [heading, ...shown, ...(more ? [`…and ${plural(more, 'more rule')}.`] : [])].join('\n');
}

function exampleOf({ file, line, message }: Failure, length: number): string {
  const place = file ? `${[file, line].filter(Boolean).join(':')}: ` : '';
  return place + clipLine(message.split('\n', 1)[0] ?? '', length);
}

/** Where the tool names no rule, the code that starts the message or else its wording stands for one. */
function ruleOf({ rule, message }: Failure): string {
  const opening = clipLine(message.split('\n', 1)[0] ?? '', 200);
  return rule ?? LEADING_CODE.exec(opening)?.[1] ?? clipLine(opening.replace(PARTICULARS, '…'), 60);
}
