// Works out the `${{ }}` of GitHub's workflows, as far as the files themselves say.
import { type Fields, fieldsOf, isTable, itemsOf, stringsOf, valueAt } from '../../../ecosystems/shared/data-files';
import { UNKNOWN } from './step';

export interface Scope {
  env: Fields;
  inputs: Fields;
  matrix?: unknown;
}

const MOST_FORMS = 12;
const MOST_IN_TITLE = 6;
const DEEPEST = 4;
const EXPRESSION = /\$\{\{\s*(.*?)\s*\}\}|\$(\w+)|\$\{(\w+)\}/gs;

/** The text for each value that it may take. The shell's variables are filled in where the workflow sets them. */
export function formsOf(given: unknown, scope: Scope, depth = 0): string[] {
  const text = stringsOf(given).join();
  let forms = [text];
  for (const [whole, expression, bare, braced] of text.matchAll(EXPRESSION)) {
    const variable = bare ?? braced;
    if (variable && variable !== 'GITHUB_WORKSPACE' && !Object.hasOwn(scope.env, variable)) continue;
    const found = depth < DEEPEST ? valuesOf(expression ?? `env.${variable}`, scope) : [UNKNOWN];
    const all = (found.length ? found : ['']).flatMap((value) => formsOf(value, scope, depth + 1));
    // CI sets such an option only in the jobs that have a value for it.
    const values = text.includes(`--target ${whole}`) && all.some(Boolean) ? all.filter(Boolean) : all;
    // One expression has one value wherever it stands, while `$A` may be the start of `$AB`.
    const filled = (form: string, value: string): string =>
      form.replaceAll(bare ? new RegExp(`\\$${bare}(?!\\w)`, 'g') : whole, () => value);
    const next = forms.flatMap((form) => values.map((value) => filled(form, value)));
    forms = [...new Set(next)].slice(0, MOST_FORMS);
  }
  return forms;
}

/** An expression as it is shown in a step's title. Words may each name another check, as versions do not. */
export function inTitle(expression: string, scope: Scope): string {
  const values = formsOf(expression, scope);
  return values.length <= MOST_IN_TITLE && values.every((it) => /^[a-z][a-z:_-]*$/i.test(it)) ? values.join('/') : '…';
}

/** Whether a condition asks only for a value that its matrix does not have. */
export function isNeverTrue(condition: unknown, scope: Scope): boolean {
  const [, name, value = ''] =
    /^(?:\$\{\{)? *(matrix\.[\w-]+) *== *'([^']*)' *(?:\}\})?$/.exec(stringsOf(condition).join()) ?? [];
  // YAML reads a version as a number, and so may have changed it.
  return (
    !!name && /^[a-z-]+$/.test(value) && valuesOfName(name, scope).every((it) => /^[a-z-]+$/.test(it) && it !== value)
  );
}

/** The matrix with only the values that a step's condition asks for. */
export function narrowedBy(condition: unknown, matrix: unknown): unknown {
  const text = stringsOf(condition).join();
  if (!isTable(matrix) || /\|\||!\(/.test(text)) return matrix;
  const asked = [...text.matchAll(/\bmatrix\.([\w-]+) *== *'([^']*)'/g)].map(
    ([, key = '', value]) => [key, value] as const,
  );
  const include = itemsOf(matrix.include).filter((row) =>
    asked.every(([key, value]) => (stringsOf(fieldsOf(row)[key])[0] ?? value) === value),
  );
  return asked.length ? { ...matrix, ...Object.fromEntries(asked), include } : matrix;
}

/** Conditions are not judged, so `a && b || c` gives both `b` and `c`. */
function valuesOf(expression: string, scope: Scope): string[] {
  // What a function gives is not known, whatever its arguments are.
  const flat = expression.replace(/\w+\((?:'[^']*'|[^()']|\([^()]*\))*\)/g, '?');
  const choices = flat.split('||').map((choice) => valuesOfName(choice.split('&&').at(-1)!.trim(), scope));
  return [...choices.slice(0, -1).flat().filter(Boolean), ...choices.at(-1)!];
}

function valuesOfName(name: string, { env, inputs, matrix }: Scope): string[] {
  const literal = /^'([^']*)'$/.exec(name)?.[1];
  if (literal !== undefined) return [literal];
  if (name === 'github.workspace' || name === 'env.GITHUB_WORKSPACE') return ['.'];
  const [context, key = '', ...inner] = /^[\w.-]+$/.test(name) ? name.split('.') : [];
  const textOf = (value: unknown): string => stringsOf(value)[0] ?? (value ? UNKNOWN : '');
  if (context === 'matrix' && isTable(matrix))
    return inMatrix(matrix, key).map((value) => textOf(isTable(value) ? valueAt(value, ...inner) : value));
  const table = fieldsOf(context === 'env' ? env : context === 'inputs' && inputs);
  return Object.hasOwn(table, key) ? itemsOf(table[key] ?? '').map(textOf) : [UNKNOWN];
}

/** The first form is the one that is shown and offered. */
function linuxFirst<T>(values: readonly T[]): T[] {
  const isForeign = (value: T): number => Number(/windows|darwin|macos/i.test(JSON.stringify(value) ?? ''));
  return values.toSorted((a, b) => isForeign(a) - isForeign(b));
}

function inMatrix({ include, ...axes }: Fields, key: string): unknown[] {
  delete axes.exclude;
  const rows = itemsOf(include);
  if (!rows.every(isTable)) return [UNKNOWN];
  const giving = rows.filter((row) => key in row);
  const values = [...linuxFirst(itemsOf(axes[key])), ...linuxFirst(giving).map((row) => row[key])];
  const isGivenToAll =
    key in axes ||
    (Object.keys(axes).length
      ? Object.entries(axes).some(([axis, own]) => itemsOf(own).every((it) => giving.some((row) => row[axis] === it)))
      : giving.length === rows.length);
  // A value that only some jobs are given is empty in the others.
  return isGivenToAll ? values : ['', ...values];
}
