import { Anthropic } from '@anthropic-ai/sdk';
import { CLIENT_OPTIONS, throughMessages } from './anthropic-stream';
import type { Attempt, Connection } from './connection';

/** Anthropic's Messages API. */
export function connect(connection: Connection): Attempt {
  const { model, endpoint, apiKey, keyHeaders = ['x-api-key'], workspace, withheldHeaders } = connection;
  const options = {
    ...CLIENT_OPTIONS,
    baseURL: endpoint,
    // Given no key at all, the SDK would look for one itself.
    apiKey: apiKey ?? 'none',
    defaultHeaders: {
      ...withheldHeaders,
      'x-api-key': apiKey && keyHeaders.includes('x-api-key') ? apiKey : null,
      authorization: apiKey && keyHeaders.includes('authorization') ? `Bearer ${apiKey}` : null,
      ...(workspace && { 'anthropic-workspace-id': workspace }),
    },
  };
  return throughMessages(model, (fetch) => new Anthropic({ ...options, fetch }));
}
