// Claude on the three clouds, through Anthropic's SDK for each.
import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk';
import { AnthropicFoundry } from '@anthropic-ai/foundry-sdk';
import { AnthropicVertex, type ClientOptions as VertexOptions } from '@anthropic-ai/vertex-sdk';
import { CLIENT_OPTIONS, throughMessages } from './anthropic-stream';
import type { Attempt, Connection } from './connection';
import { awsRegion, googleRegion } from './providers';

export function bedrock({ model, endpoint, apiKey, maySignIn, withheldHeaders }: Connection): Attempt {
  // One client, since it remembers temporary credentials.
  const client = new AnthropicBedrock({
    ...CLIENT_OPTIONS,
    baseURL: endpoint,
    awsRegion: /^https:\/\/bedrock-runtime(?:-fips)?\.([\w-]+)\./.exec(endpoint)?.[1] ?? awsRegion(),
    apiKey: apiKey ?? null,
    skipAuth: !apiKey && !maySignIn,
    defaultHeaders: { ...withheldHeaders, ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
  });
  return throughMessages(model, (fetch) => client.withOptions({ fetch }));
}

export function vertex({ model, endpoint, apiKey, maySignIn, withheldHeaders }: Connection): Attempt {
  const headers = new Headers(apiKey ? { authorization: `Bearer ${apiKey}` } : {});
  // Without a client of ours, the SDK would sign in.
  const given = { getRequestHeaders: () => Promise.resolve(headers) } as VertexOptions['authClient'];
  const options = {
    ...CLIENT_OPTIONS,
    baseURL: endpoint,
    region: googleRegion(),
    projectId: process.env.ANTHROPIC_VERTEX_PROJECT_ID || process.env.GOOGLE_CLOUD_PROJECT || null,
    authClient: apiKey || !maySignIn ? given : undefined,
    defaultHeaders: withheldHeaders,
  };
  return throughMessages(model, (fetch) => new AnthropicVertex({ ...options, fetch }));
}

export function foundry({ model, endpoint, apiKey, withheldHeaders }: Connection): Attempt {
  const options = {
    ...CLIENT_OPTIONS,
    baseURL: endpoint,
    // Left undefined, these two would be read from the environment.
    resource: '',
    apiKey: apiKey ?? 'none',
    defaultHeaders: { ...withheldHeaders, 'x-api-key': apiKey ?? null },
  };
  return throughMessages(model, (fetch) => new AnthropicFoundry({ ...options, fetch }));
}
