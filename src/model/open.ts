import type { Settings } from '../config/settings';
import { UserError } from '../events/errors';
import type { Attempt, Connection } from './connection';
import { HttpModel } from './http-model';
import { isProviderItself, keyVariable, withheldHeaders } from './keys';
import type { Model } from './model';
import { tariffOf } from './prices';

const ANTHROPIC = { endpoint: 'https://api.anthropic.com', model: 'claude-sonnet-5-6' };
const OPENAI = { endpoint: 'https://api.openai.com/v1', model: 'gpt-6.1-sol' };
/** Anthropic's API sends keep-alives. */
const IDLE_MS = 90_000;
/** Other servers may be silent while they read or think. Node itself gives up after five minutes. */
const PATIENT_IDLE_MS = 290_000;
/** These take tools only through the Responses API, behind a gateway too. */
const NEEDS_RESPONSES = /^gpt-(5\.[4-9]|[6-9])/;
const LOCAL_HOST =
  /^(localhost|.+\.(localhost|local)|host\.docker\.internal|\[::1\]|0\.0\.0\.0|(127\.\d+|10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+)$/;

export async function openModel(settings: Settings, apiKey: string | undefined): Promise<Model> {
  const { provider } = settings;
  if (provider === 'vscode')
    throw new UserError("The editor's own models work only inside VS Code. Set the provider to anthropic or openai.");
  const variable = keyVariable(settings);
  const key = apiKey?.trim() || undefined;
  if (!key && needsKey(settings)) {
    const { host } = new URL(endpointOf(settings));
    throw new UserError(`There is no API key for ${host}. Set ${variable}, or run Set API Key in the editor.`);
  }
  if (key && /[^!-~]/.test(key))
    throw new UserError(`The API key holds a space or a character that no key has. Copy it into ${variable} again.`);
  if (provider === 'openai' && !settings.model && !isProviderItself(settings))
    throw new UserError(
      'No model is chosen for this endpoint. Name one that it serves with --model or the model setting.',
    );

  // A local Messages endpoint that is given a key may be a gateway to a paid model.
  const selfHosted = !needsKey(settings) && (provider === 'openai' || !key);
  const connection: Connection = {
    model: modelName(settings),
    endpoint: endpointOf(settings),
    apiKey: key,
    keyVariable: variable,
    withheldHeaders: withheldHeaders(settings),
    idleMs: provider === 'anthropic' && needsKey(settings) ? IDLE_MS : PATIENT_IDLE_MS,
  };
  const connect = await loadProvider(settings);
  return new HttpModel(connect(connection), connection, tariffOf(connection.model, settings.prices, selfHosted));
}

/** Loads the SDK, and Node's HTTP client, which waits for its first use. Nothing is sent. */
export async function preloadModel(settings: Settings): Promise<void> {
  if (settings.provider === 'vscode') return;
  await loadProvider(settings);
  await new Response('').text();
}

/** False for the editor's models and for a server on this machine or network, unless that is a gateway to Claude. */
export function needsKey(settings: Settings): boolean {
  if (settings.provider === 'vscode') return false;
  if (settings.provider === 'anthropic' && modelName(settings).startsWith('claude-')) return true;
  return !LOCAL_HOST.test(new URL(endpointOf(settings)).hostname);
}

export function modelName(settings: Settings): string {
  if (settings.model) return settings.model;
  if (settings.provider === 'anthropic') return ANTHROPIC.model;
  return settings.provider === 'openai' && isProviderItself(settings) ? OPENAI.model : 'no model chosen';
}

function endpointOf({ provider, endpoint }: Settings): string {
  if (!endpoint) return (provider === 'openai' ? OPENAI : ANTHROPIC).endpoint;
  // People copy an address with or without `/v1`. One SDK adds it and the other does not.
  if (provider !== 'openai') return endpoint.replace(/\/v1\/?$/, '');
  const url = new URL(endpoint);
  return url.pathname === '/' ? new URL('/v1', url).href : endpoint;
}

async function loadProvider(settings: Settings): Promise<(connection: Connection) => Attempt> {
  if (settings.provider === 'anthropic') return (await import('./anthropic')).connect;
  const responses = isProviderItself(settings) || NEEDS_RESPONSES.test(modelName(settings));
  return responses ? (await import('./openai-responses')).connect : (await import('./openai-chat')).connect;
}
