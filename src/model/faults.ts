import { UserError, codeOf, messageOf } from '../events/errors';
import type { Connection } from './connection';
import { ContextOverflowError } from './model';
import { PassingFault } from './retry';

/** The fields that the errors of both SDKs share. A fault inside a stream has no status. */
interface ApiFault {
  status?: number;
  headers?: Headers;
  type?: string | null;
  code?: unknown;
  apiMessage?: string | null;
  error?: unknown;
}

const NO_CREDIT = /billing_error|insufficient_quota|credit balance|(usage|spend(ing)?) limit/i;
const OVERFLOW =
  /prompt is too long|context[ _](length|size|window|limit)|maximum context|exceed_context|too many tokens|request too large/i;
const UNKNOWN_MODEL = /model_not_found|model\b.{0,80}(not found|does not exist)|(invalid|unknown) model/i;
const NOBODY_THERE = /^(ECONNREFUSED|ENOTFOUND|.*CERT.*|ERR_SSL.*|UNABLE_TO_VERIFY.*)$/;

/** Turns what an SDK threw into a `PassingFault`, or into a `UserError` that says what to do. */
export function explainFault(error: unknown, connection: Connection): Error {
  const { model, apiKey, keyVariable } = connection;
  const { host, origin, pathname } = new URL(connection.endpoint);
  const { status, headers, type, code, apiMessage, error: body } = (error ?? {}) as ApiFault;
  const said = tidy(apiMessage ?? messageOf(error).replace(/^\d{3} /, ''), apiKey);
  const clues = [type, code, said].join(' ');

  if (status === undefined && body === undefined) {
    const cause = systemCode(error);
    if (!cause || !NOBODY_THERE.test(cause))
      return new PassingFault(`the connection to ${host} broke (${cause ?? said})`);
    const advice = 'Check the endpoint, your network, and that the server is running.';
    return new PassingFault(`${host} cannot be reached (${cause})`, { mostTries: 3, advice });
  }
  if (status !== undefined && status >= 300 && status < 400) {
    const target = tidy(headers?.get('location')?.replace(/\?.*/, '') ?? 'no address', apiKey);
    return new UserError(
      `${host} redirects to ${target}, where neither your key nor your code was sent. If you trust that address, make it the endpoint.`,
    );
  }
  if (status === 401) {
    const problem = apiKey ? 'did not accept the API key' : 'needs an API key';
    return new UserError(`${host} ${problem}. Put a valid one in ${keyVariable}, or run Set API Key in the editor.`);
  }
  if (status === 402 || NO_CREDIT.test(clues))
    return new UserError(`Your account at ${host} has no credit left (${said}). Add credit or raise its limit.`);
  if (status === 403)
    return new UserError(`${host} does not let this key use ${model} (${said}). Choose another model or key.`);
  if (status === 413 || OVERFLOW.test(clues))
    return new ContextOverflowError(`The conversation is too long for ${model} (${said}). ${SHORTEN}`);
  if (status === 404 || UNKNOWN_MODEL.test(clues))
    return new UserError(
      `The model "${model}" was not found at ${origin}${pathname} (${said}). Check the model's name and the endpoint.`,
    );
  const passing =
    status === undefined ? type !== 'invalid_request_error' : status >= 500 || [408, 409, 429].includes(status);
  if (!passing || headers?.get('x-should-retry') === 'false')
    return new UserError(`${host} rejected the request (${said}). Check that ${model} supports tool calls.`);
  const hints = { waitMs: askedWait(headers) };
  if (status === 429 || type === 'rate_limit_error') return new PassingFault(`${host} is limiting requests`, hints);
  if (status === 529 || type === 'overloaded_error') return new PassingFault(`${host} is overloaded`, hints);
  return new PassingFault(`${host} failed${status ? ` with status ${status}` : ''} (${said})`, hints);
}

export const SHORTEN = 'Pin less, fix fewer failures at a time, or use a model with a larger context.';

/** One short line. Some servers quote the key back. */
export function tidy(text: string, apiKey: string | undefined): string {
  const safe = apiKey && apiKey.length >= 8 ? text.replaceAll(apiKey, '…') : text;
  return safe.replace(/\s+/g, ' ').trim().replace(/\.$/, '').slice(0, 300);
}

function systemCode(error: unknown): string | undefined {
  return error instanceof Error ? (systemCode(error.cause) ?? codeOf(error)) : undefined;
}

function askedWait(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const readings = [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}
