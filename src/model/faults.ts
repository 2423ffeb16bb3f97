import { UserError, messageOf } from '../events/errors';
import { causesOf, systemCode } from './causes';
import type { Connection } from './connection';
import { ContextOverflowError } from './model';
import { PassingFault } from './retry';
import { ToolsRefusedError } from './text-tools';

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
  /prompt is too long|context[ _](length|size|window|limit)|maximum context|exceed_context|too many tokens|request too large|input is too long|input token count.*exceeds|no user query found/i;
/** Bedrock's words for its rate limit are "Too many tokens, please wait". */
const THROTTLED = /throttlingException|please wait before trying/i;
/** The words of Ollama, vLLM and llama.cpp. */
const NO_TOOLS = /does not support tools|requires --enable-auto-tool-choice|tools param requires --jinja/i;
const BAD_KEY = /API key not valid|pass a valid API key/i;
const NOT_SIGNED_IN: [RegExp, string][] = [
  [/^Failed to resolve AWS credentials/, 'Run `aws sso login`, or set AWS_PROFILE or AWS_BEARER_TOKEN_BEDROCK.'],
  [/^Failed to acquire Google OAuth credentials/, 'Run `gcloud auth application-default login`.'],
];
const UNKNOWN_MODEL =
  /model_not_found|model\b.{0,80}(not found|does not exist)|(invalid|unknown) model|model identifier is invalid/i;
const NOBODY_THERE = /^(ECONNREFUSED|ENOTFOUND|ERR_SSL.*)$/;
const BAD_CERTIFICATE = /CERT|^UNABLE_TO_VERIFY/;

/** Turns what an SDK threw into a `PassingFault`, or into a `UserError` that says what to do. */
export function explainFault(error: unknown, connection: Connection, shorten: string): Error {
  const { model, apiKey, keyVariable } = connection;
  const { host, origin, pathname } = new URL(connection.endpoint);
  const { status, headers, type, code, apiMessage, error: body } = (error ?? {}) as ApiFault;
  const said = tidy(apiMessage ?? messageOf(error).replace(/^\d{3} /, ''), apiKey);
  const clues = [type, code, said].join(' ');

  if (status === undefined && body === undefined) return explainNoAnswer(error, host, apiKey);
  if (status !== undefined && status >= 300 && status < 400) {
    const target = tidy(headers?.get('location')?.replace(/\?.*/, '') ?? 'no address', apiKey);
    return new UserError(
      `${host} redirects to ${target}, where neither your key nor your code was sent. If you trust that address, make it the endpoint.`,
    );
  }
  if (/anthropic-workspace-id/i.test(said))
    return new UserError(
      `${host} needs the right workspace for this key (${said}). Put its id in ANTHROPIC_WORKSPACE_ID or the anthropicWorkspace setting.`,
    );
  if (status === 401 && !apiKey && connection.maySignIn)
    return new UserError(`${host} did not accept your credentials (${said}). Sign in to the cloud again.`);
  if (status === 401 || BAD_KEY.test(said)) {
    const problem = apiKey ? 'did not accept the API key' : 'needs an API key';
    return new UserError(`${host} ${problem}. Put a valid one in ${keyVariable}, or run Set API Key in the editor.`);
  }
  if (status === 402 || NO_CREDIT.test(clues))
    return new UserError(`Your account at ${host} has no credit left (${said}). Add credit or raise its limit.`);
  if (status === 403)
    return new UserError(`${host} does not let this key use ${model} (${said}). Choose another model or key.`);
  if (NO_TOOLS.test(said)) return new ToolsRefusedError(`${host} takes no tools (${said}). Choose another model.`);
  // OpenAI answers 429 to a request that is larger than a whole minute's allowance, which no wait cures.
  const isLimited = (status === 429 || THROTTLED.test(clues)) && !/request too large/i.test(said);
  if (!isLimited && (status === 413 || OVERFLOW.test(clues)))
    return new ContextOverflowError(`The conversation is too long for ${model} (${said}). ${shorten}`);
  if (status === 404 || UNKNOWN_MODEL.test(clues))
    return new UserError(
      `The model "${model}" was not found at ${origin}${pathname} (${said}). Check the model's name and the endpoint.`,
    );
  const passing =
    status === undefined ? type !== 'invalid_request_error' : status >= 500 || [408, 409, 429].includes(status);
  if (!passing || headers?.get('x-should-retry') === 'false')
    return new UserError(`${host} rejected the request (${said}). Check that ${model} supports tool calls.`);
  const hints = { waitMs: askedWait(headers) };
  if (isLimited || type === 'rate_limit_error') return new PassingFault(`${host} is limiting requests`, hints);
  if (status === 529 || type === 'overloaded_error') return new PassingFault(`${host} is overloaded`, hints);
  return new PassingFault(`${host} failed${status ? ` with status ${status}` : ''} (${said})`, hints);
}

function explainNoAnswer(error: unknown, host: string, apiKey: string | undefined): Error {
  const causes = causesOf(error);
  const explained = causes.find((cause) => cause instanceof UserError || cause instanceof PassingFault);
  if (explained) return explained;
  const [said, code] = [tidy(messageOf(error), apiKey), systemCode(error)];
  if (code && BAD_CERTIFICATE.test(code))
    return new UserError(
      `The certificate of ${host} is not trusted (${code}). If your network signs with an authority of its own, name that authority's PEM file in NODE_EXTRA_CA_CERTS.`,
    );
  const signIn = NOT_SIGNED_IN.find(([words]) => words.test(said))?.[1];
  if (signIn) return new UserError(`${said} (${tidy(messageOf(causes[1] ?? error), apiKey)}). ${signIn}`);
  if (causes.some(({ message }) => message.startsWith('No projectId')))
    return new UserError('Vertex AI needs your project. Set ANTHROPIC_VERTEX_PROJECT_ID.');
  if (!code || !NOBODY_THERE.test(code)) return new PassingFault(`the connection to ${host} broke (${code ?? said})`);
  const advice = 'Check the endpoint, your network, and that the server is running.';
  return new PassingFault(`${host} cannot be reached (${code})`, { mostTries: 3, advice });
}

/** One short line. Some servers quote the key back. */
export function tidy(text: string, apiKey: string | undefined): string {
  const safe = apiKey && apiKey.length >= 8 ? text.replaceAll(apiKey, '…') : text;
  return safe.replace(/\s+/g, ' ').trim().replace(/\.$/, '').slice(0, 300);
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
