import type { Settings } from '../config/settings';
import { UserError } from '../events/errors';
import type { Attempt, Connection } from './connection';
import { HttpModel } from './http-model';
import { isProviderItself, keyHeaders, keyVariable, maySignIn, withheldHeaders } from './keys';
import type { Model } from './model';
import { isHostedOnly } from './model-ids';
import { tariffOf } from './prices';
import { type HttpProvider, PROVIDERS } from './providers';

/** Anthropic's API sends keep-alives. */
const IDLE_MS = 90_000;
/** A gateway may drop them, and other servers are silent while they read or think. Node gives up after five minutes. */
const PATIENT_IDLE_MS = 290_000;
/** These take tools only through the Responses API, behind a gateway too. */
const NEEDS_RESPONSES = /^gpt-(5\.[4-9]|[6-9])/;
const LOCAL_HOST =
  /^(localhost|.+\.(localhost|local)|host\.docker\.internal|\[::1\]|0\.0\.0\.0|(127\.\d+|10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+)$/;

export async function openModel(settings: Settings, apiKey: string | undefined): Promise<Model> {
  const { provider } = settings;
  if (provider === 'vscode')
    throw new UserError("The editor's own models work only inside VS Code. Set the provider to anthropic or openai.");
  const endpoint = endpointOf(provider, settings);
  const variable = keyVariable(settings);
  const key = apiKey?.trim() || undefined;
  if (!key && needsKey(settings)) {
    const { host } = new URL(endpoint);
    throw new UserError(`There is no API key for ${host}. Set ${variable}, or run Set API Key in the editor.`);
  }
  if (key && /[^!-~]/.test(key))
    throw new UserError(`The API key holds a space or a character that no key has. Copy it into ${variable} again.`);
  if (provider === 'openai' && !settings.model && !isProviderItself(settings))
    throw new UserError('No model is chosen for this endpoint. Name one that it serves in the model setting.');

  // A local Messages endpoint that is given a key may be a gateway to a paid model.
  const isLocal = !needsKey(settings) && (provider === 'openai' || (provider === 'anthropic' && !key));
  const model = modelName(settings);
  const connection: Connection = {
    model,
    endpoint,
    apiKey: key,
    keyVariable: variable,
    keyHeaders: keyHeaders(settings),
    workspace: settings.anthropicWorkspace,
    maySignIn: maySignIn(settings),
    withheldHeaders: withheldHeaders(settings),
    isSelfHosted: isLocal && !isHostedOnly(model),
    idleMs: provider === 'anthropic' && isProviderItself(settings) ? IDLE_MS : PATIENT_IDLE_MS,
  };
  const connect = await loadProvider(provider, settings);
  return new HttpModel(connect(connection), connection, tariffOf(model, settings.prices, isLocal));
}

/** Loads the SDK, and Node's HTTP client, which waits for its first use. Nothing is sent. */
export async function preloadModel(settings: Settings): Promise<void> {
  if (settings.provider === 'vscode') return;
  await loadProvider(settings.provider, settings);
  await new Response('').text();
}

/** False for the editor's models, a cloud's sign-in, and a server on this machine or network that is no gateway to Claude. */
export function needsKey(settings: Settings): boolean {
  const { provider } = settings;
  if (provider === 'vscode' || maySignIn(settings)) return false;
  if (provider !== 'openai' && modelName(settings).startsWith('claude-')) return true;
  return !LOCAL_HOST.test(new URL(endpointOf(provider, settings)).hostname);
}

export function modelName(settings: Settings): string {
  const { provider, model } = settings;
  if (model) return model;
  const hasDefault = provider !== 'vscode' && (provider !== 'openai' || isProviderItself(settings));
  return hasDefault ? PROVIDERS[provider].model : 'no model chosen';
}

function endpointOf(provider: HttpProvider, { endpoint = PROVIDERS[provider].endpoint }: Settings): string {
  if (!endpoint) throw new UserError('Foundry needs your resource. Set ANTHROPIC_FOUNDRY_RESOURCE, or the endpoint.');
  // People copy an address with or without `/v1`. Some SDKs add it and others do not.
  if (provider !== 'openai' && provider !== 'vertex') return endpoint.replace(/\/v1\/?$/, '');
  const url = new URL(endpoint);
  return url.pathname === '/' ? new URL('/v1', url).href : endpoint;
}

async function loadProvider(provider: HttpProvider, settings: Settings): Promise<(connection: Connection) => Attempt> {
  if (provider === 'anthropic') return (await import('./anthropic')).connect;
  if (provider !== 'openai') {
    const { bedrock, vertex, foundry } = await import('./clouds');
    return { bedrock, vertex, foundry }[provider];
  }
  const responses = isProviderItself(settings) || NEEDS_RESPONSES.test(modelName(settings));
  return responses ? (await import('./openai-responses')).connect : (await import('./openai-chat')).connect;
}
