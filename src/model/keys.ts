import type { Settings } from '../config/settings';

const PROVIDER_ORIGINS = {
  anthropic: /^https:\/\/api\.anthropic\.com$/,
  // OpenAI has hosts for regions, which take the same keys.
  openai: /^https:\/\/([\w-]+\.)?api\.openai\.com$/,
};

/** Whether requests go to the provider itself, and not to a gateway or another server. */
export function isProviderItself({ provider, endpoint }: Settings): boolean {
  return !endpoint || provider === 'vscode' || PROVIDER_ORIGINS[provider].test(new URL(endpoint).origin);
}

/** The variable that holds the endpoint's key. No other variable's key is sent there. */
export function keyVariable(settings: Settings): string {
  if (isEndpointOfEnvironment(settings)) return `${prefixOf(settings)}_API_KEY`;
  const { hostname, port, protocol } = new URL(settings.endpoint!);
  // Hyphens are doubled and plain HTTP names its port, so that two servers do not share a name.
  const parts = [hostname.replaceAll('-', '__'), port || (protocol === 'http:' ? '80' : '')].filter(Boolean);
  return `FIX_UNTIL_GREEN_${parts.join('_').replace(/\W/g, '_').toUpperCase()}_KEY`;
}

/** Both SDKs add the headers that a variable lists. Those often hold a key, and so go only where the usual key goes. */
export function withheldHeaders(settings: Settings): Record<string, null> {
  if (isEndpointOfEnvironment(settings)) return {};
  const listed = process.env[`${prefixOf(settings)}_CUSTOM_HEADERS`] ?? '';
  return Object.fromEntries((listed.match(/^[^:\n]+(?=:)/gm) ?? []).map((name) => [name.trim(), null]));
}

/** The provider's usual variables are for the endpoint that is set beside them, or else for the provider itself. */
function isEndpointOfEnvironment(settings: Settings): boolean {
  const { endpoint, endpointInEnvironment } = settings;
  if (!endpoint || !endpointInEnvironment) return isProviderItself(settings);
  return new URL(endpoint).origin === new URL(endpointInEnvironment).origin;
}

function prefixOf({ provider }: Settings): string {
  return provider === 'openai' ? 'OPENAI' : 'ANTHROPIC';
}
