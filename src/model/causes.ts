import { codeOf } from '../events/errors';

/** An error and all that it wraps, outermost first. */
export function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

/** The innermost code, such as ECONNREFUSED. */
export function systemCode(error: unknown): string | undefined {
  return causesOf(error).map(codeOf).findLast(Boolean);
}
