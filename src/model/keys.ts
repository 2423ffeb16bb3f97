import type { Settings } from '../config/settings';
import { PROVIDERS } from './providers';

/** Whether requests go to the provider itself, and not to a gateway or another server. */
export function isProviderItself({ provider, endpoint }: Settings): boolean {
  return !endpoint || provider === 'vscode' || !!PROVIDERS[provider].origins?.test(new URL(endpoint).origin);
}

/** The variable that holds the endpoint's key. No other variable's key is sent there. */
export function keyVariable(settings: Settings): string {
  const { provider, usesAuthToken } = settings;
  if (isEndpointOfEnvironment(settings))
    return usesAuthToken
      ? 'ANTHROPIC_AUTH_TOKEN'
      : PROVIDERS[provider === 'vscode' ? 'anthropic' : provider].keyVariable;
  const { hostname, port, protocol } = new URL(settings.endpoint!);
  // Hyphens are doubled and plain HTTP names its port, so that two servers do not share a name.
  const parts = [hostname.replaceAll('-', '__'), port || (protocol === 'http:' ? '80' : '')].filter(Boolean);
  return `FIX_UNTIL_GREEN_${parts.join('_').replace(/\W/g, '_').toUpperCase()}_KEY`;
}

/** The headers that carry the key to a Messages API. Nothing tells which of the two another gateway reads. */
export function keyHeaders(settings: Settings): ('x-api-key' | 'authorization')[] {
  if (isEndpointOfEnvironment(settings) && settings.usesAuthToken) return ['authorization'];
  return isEndpointOfEnvironment(settings) || isProviderItself(settings)
    ? ['x-api-key']
    : ['x-api-key', 'authorization'];
}

/** A cloud's credentials go only where its usual key goes. */
export function maySignIn(settings: Settings): boolean {
  return settings.provider !== 'vscode' && !!PROVIDERS[settings.provider].signsIn && isEndpointOfEnvironment(settings);
}

/** The SDKs add the headers that a variable lists. Those often hold a key, and so go only where the usual key goes. */
export function withheldHeaders(settings: Settings): Record<string, null> {
  const { provider } = settings;
  if ((provider === 'anthropic' || provider === 'openai') && isEndpointOfEnvironment(settings)) return {};
  const listed = process.env[provider === 'openai' ? 'OPENAI_CUSTOM_HEADERS' : 'ANTHROPIC_CUSTOM_HEADERS'] ?? '';
  return Object.fromEntries((listed.match(/^[^:\n]+(?=:)/gm) ?? []).map((name) => [name.trim(), null]));
}

/** The provider's usual variables are for the endpoint that is set beside them, or else for the provider itself. */
function isEndpointOfEnvironment(settings: Settings): boolean {
  const { endpoint, endpointInEnvironment } = settings;
  if (!endpoint || !endpointInEnvironment) return isProviderItself(settings);
  return new URL(endpoint).origin === new URL(endpointInEnvironment).origin;
}
