/** The indentation of one line as the model quoted it, and as the file has it. */
export interface IndentPair {
  quoted: string;
  actual: string;
}

export type Reindent = (indent: string) => string;

const TAB_WIDTHS = [4, 2, 8, 3, 1, 5, 6, 7];

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

/**
 * Finds the rule (a tab width, a scale or a shift) that turns every quoted indentation into the actual one. There is
 * none if the quote nests its lines differently from the file, and then it is not the same code.
 */
export function findReindent(
  pairs: readonly IndentPair[],
  proposed: readonly string[],
  file: readonly string[],
): Reindent | undefined {
  const indented = pairs.filter(({ actual }) => actual);
  const tabs = indented.length ? indented.some(({ actual }) => actual.includes('\t')) : usesOnlyTabs(file);
  const [quotedStep, fileStep] = [stepOf(proposed), stepOf(file)];
  const widths = [(tabs ? quotedStep : fileStep) ?? 4, ...TAB_WIDTHS];
  const scales = !tabs && quotedStep && fileStep ? [fileStep / quotedStep, 1, 2, 0.5] : [1];
  const rules = scales.flatMap((scale) =>
    widths.flatMap((width) => {
      const shifts = pairs.map(({ quoted, actual }) => columns(actual, width) - columns(quoted, width) * scale);
      return new Set(shifts).size > 1 ? [] : [{ scale, width, shift: shifts[0] ?? 0 }];
    }),
  );
  const rule = rules.find(({ shift }) => shift === 0) ?? rules[0];
  if (!rule) return undefined;
  return (indent) => {
    const seen = pairs.find(({ quoted }) => quoted === indent);
    if (seen) return seen.actual;
    const total = Math.max(0, Math.round(columns(indent, rule.width) * rule.scale + rule.shift));
    return tabs ? '\t'.repeat(Math.floor(total / rule.width)) + ' '.repeat(total % rule.width) : ' '.repeat(total);
  };
}

/** For a quote that showed no indentation: only tabs and spaces are exchanged, to suit the line that was matched. */
export function guessReindent(anchor: string, proposed: readonly string[], file: readonly string[]): Reindent {
  if (anchor ? anchor.startsWith('\t') : usesOnlyTabs(file)) {
    const first = proposed.slice(1).find((line) => line.startsWith('  '));
    const perTab = indentOf(first ?? '').length / anchor.length;
    const opensBlock = /[{([:]\s*$/.test(proposed[0] ?? '');
    const width = [2, 4, 8].includes(perTab) && !opensBlock ? perTab : (stepOf(proposed.slice(1)) ?? 4);
    if (proposed.some((line) => line.startsWith('\t'))) return (indent) => indent;
    return (indent) => indent.replaceAll(' '.repeat(width), '\t');
  }
  if (!anchor || file.some((line) => line.startsWith('\t'))) return (indent) => indent;
  const step = ' '.repeat(stepOf(file) ?? 4);
  return (indent) => indent.replaceAll('\t', step);
}

function columns(indent: string, tabWidth: number): number {
  return indent.replaceAll('\t', ' '.repeat(tabWidth)).length;
}

function usesOnlyTabs(lines: readonly string[]): boolean {
  return lines.some((line) => line.startsWith('\t')) && !lines.some((line) => /^ {2,}\S/.test(line));
}

/** The commonest change of indentation, in spaces, from one line to the next. */
function stepOf(lines: readonly string[]): number | undefined {
  const depths = lines.filter((line) => /^ *[^\s*]/.test(line)).map((line) => indentOf(line).length);
  const counts = new Map<number, number>();
  for (const [index, depth] of depths.entries()) {
    const step = Math.abs(depth - (depths[index - 1] ?? depth));
    if (step > 1 && step <= 8) counts.set(step, (counts.get(step) ?? 0) + 1);
  }
  return [...counts].sort(([a, aCount], [b, bCount]) => bCount - aCount || a - b)[0]?.[0];
}
