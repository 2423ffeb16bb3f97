import { firstChange, type Value } from '../code';
import { oddness, show } from '../values';
import type { Rule } from './rule';

const MAX_FAILURES = 40;

/** A failing test is named after a value that is in the source and not in the test, so its cases may come from there. */
export const editedCase: Rule = {
  kind: 'edited-case',
  find(code, { before, failures, tests }) {
    if (code === before || tests.files.length === 0) return [];
    const titles = failures.flatMap(({ kind, name }) => (kind === 'test' ? [name] : [])).slice(0, MAX_FAILURES);
    const [old, now] = [before.valuesIn(before.text), code.valuesIn(code.text)];
    const named = [...new Set(old)].filter(
      (value) => (typeof value === 'number' || oddness(value) > 0) && titles.some((title) => holds(title, value)),
    );
    const edited = named.find(
      (value) => countOf(value, old) !== countOf(value, now) && !tests.files.some(({ raw }) => holds(raw, value)),
    );
    if (edited === undefined) return [];
    const problem = `changes ${show(edited)}, after which a failing test is named, and so may change what that test tries`;
    return [{ key: String(edited), line: firstChange(before, code), problem, isNote: true }];
  },
};

const countOf = (value: Value, values: Value[]): number => values.filter((other) => other === value).length;

function holds(text: string, value: Value): boolean {
  const pieces = text.split(String(value));
  const [ends, starts] = [/[\p{L}\d]$/u, /^[\p{L}\d]/u];
  return pieces.some(
    (piece, index) => index > 0 && !ends.test(pieces[index - 1]?.slice(-1) ?? '') && !starts.test(piece),
  );
}
