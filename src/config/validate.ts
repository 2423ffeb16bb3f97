import type * as z from 'zod/mini';
import { UserError } from '../events/errors';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** Throws one `UserError` that names `source` and its first mistakes. `explainKey` may word an unknown key itself. */
export function validate<T extends z.ZodMiniType>(
  schema: T,
  value: unknown,
  source: string,
  explainKey?: (key: string) => string | undefined,
): z.infer<T> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key comes first, since it is the likely cause of a missing one.
  const unknownKeys = issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => explainKey?.(key) ?? describeUnknownKey(key, issue.path, keysAt(schema, issue.path)))
      : [],
  );
  const others = issues
    .filter((issue) => issue.code !== 'unrecognized_keys')
    .map((issue) => `${placeOf(issue.path) || 'the file'} ${describe(issue)}.`);
  const problems = [...unknownKeys, ...others];
  const rest = problems.length > 3 ? ` There are ${problems.length - 3} more.` : '';
  throw new UserError(`${source}: ${problems.slice(0, 3).join(' ')}${rest}`);
}

function describeUnknownKey(key: string, path: readonly PropertyKey[], known: readonly string[]): string {
  const guess = nearest(key, known);
  const advice = guess ? `Did you mean "${guess}"?` : `The keys there are ${known.join(', ')}.`;
  return `unknown key ${JSON.stringify(key.slice(0, 80))}${path.length ? ` in ${placeOf(path)}` : ''}. ${advice}`;
}

function describe(issue: Issue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is missing' : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be ${issue.values.map((value) => JSON.stringify(value)).join(' or ')}`;
    case 'invalid_union':
      return [...new Set(issue.errors.flat().map(describe))].join(' or ').replaceAll(' or must be ', ' or ');
    case 'too_small':
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}`;
    default:
      return issue.message;
  }
}

/** "checks[0].name" */
function placeOf(path: readonly PropertyKey[]): string {
  return path.map((step, i) => (typeof step === 'number' ? `[${step}]` : `${i ? '.' : ''}${String(step)}`)).join('');
}

function keysAt(schema: z.core.$ZodType | undefined, path: readonly PropertyKey[]): string[] {
  const def = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  if (def?.type === 'optional') return keysAt(def.innerType, path);
  if (def?.type === 'array') return keysAt(def.element, path.slice(1));
  if (def?.type === 'record') return keysAt(def.valueType, path.slice(1));
  if (def?.type !== 'object') return [];
  if (path.length) return keysAt(def.shape[String(path[0])], path.slice(1));
  return Object.keys(def.shape).filter((key) => key !== '$schema');
}

/** The name that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, names: readonly string[]): string | undefined {
  const typed = word.slice(0, 80).toLowerCase();
  const [best] = names
    .map((name) => {
      const real = name.toLowerCase();
      const isPart = typed.length > 3 && real.includes(typed);
      return { name, distance: Math.min(editDistance(typed, real), isPart ? 2 : Infinity) };
    })
    .sort((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.max(2, best.name.length * 0.6) ? best.name : undefined;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++)
      row.push(Math.min(above[j]! + Number(a[i] !== b[j]), above[j + 1]! + 1, row[j]! + 1));
    above = row;
  }
  return above[b.length]!;
}
