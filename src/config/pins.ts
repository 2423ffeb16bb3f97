import { UserError } from '../events/errors';
import type { Pin } from '../events/messages';

/** Reads `path`, `path:10` or `path:10-20`. */
export function parsePin(text: string): Pin {
  const [, path, first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (path === undefined) return { path: text };
  const range = { start: Number(first), end: Number(last) };
  if (range.start < 1 || range.end < range.start)
    throw new UserError(
      `The pin ${text} names no lines. Count from 1 and put the first line first, as in ${path}:10-20.`,
    );
  return { path, range };
}
