// Edits as models send them. What is whole and can mean only one thing is taken, and the rest is explained.
import * as z from 'zod/mini';

/** The names that other tools, on which models were trained, give to the same fields. */
const OTHER_NAMES: Record<string, string[]> = {
  path: ['file_path', 'file'],
  old_text: ['old_string', 'old_str', 'oldText'],
  new_text: ['new_string', 'new_str', 'newText'],
  replace_all: ['replaceAll'],
  move_to: ['moveTo', 'new_path'],
};

const fields = z.object({
  path: z.string(),
  old_text: z.optional(z.string()),
  new_text: z.optional(z.string()),
  replace_all: z.optional(z.boolean()),
  move_to: z.optional(z.string()),
  delete: z.optional(z.boolean()),
});

export type EditInput = z.infer<typeof fields>;

const edit = fields.check(
  z.refine(
    (given) => given.delete === true || given.new_text !== undefined || (!!given.move_to && !given.old_text),
    'An edit needs old_text and new_text, or move_to, or delete: true',
  ),
  z.refine(
    (given) => !given.delete || !(given.move_to ?? given.new_text),
    'An edit with delete: true removes the file, so it takes no new_text and no move_to',
  ),
);

/** The `edits` of a tool's input. The model is told only of the strict form. */
export const edits = z.pipe(z.transform(tidyEdits), z.array(edit).check(z.minLength(1, 'Send at least one edit')));

/** JSON that is cut short or broken is never repaired, as a guess could drop the end of a file. */
function tidyEdits(given: unknown, context: z.core.ParsePayload): unknown {
  try {
    const value = parsed(given);
    if (Array.isArray(value)) return value.map((item) => tidyEdit(parsed(item)));
    return isObject(value) ? [tidyEdit(value)] : value;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const message = `Send a list of objects; this is a string, and not whole JSON (${error.message.slice(0, 200)})`;
    context.issues.push({ code: 'custom', input: given, message });
    return given;
  }
}

function parsed(value: unknown): unknown {
  return typeof value === 'string' ? JSON.parse(value) : value;
}

function tidyEdit(given: unknown): unknown {
  if (!isObject(given)) return given;
  // A model that must fill in every field gives null, or nothing between quotes, for those that it does not mean.
  const tidy = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  for (const [name, others] of Object.entries(OTHER_NAMES))
    tidy[name] ??= others.map((other) => tidy[other]).find((value) => value !== undefined);
  for (const flag of ['replace_all', 'delete'])
    if (tidy[flag] === 'true' || tidy[flag] === 'false') tidy[flag] = tidy[flag] === 'true';
  if (tidy.move_to === '') tidy.move_to = undefined;
  return Object.fromEntries(Object.entries(tidy).filter(([, value]) => value !== undefined));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
