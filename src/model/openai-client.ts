import { OpenAI } from 'openai';
import type { AttemptIo, Connection, Tokens } from './connection';

export function createClient({ endpoint, apiKey }: Connection, io: AttemptIo): OpenAI {
  return new OpenAI({
    baseURL: endpoint,
    // The SDK reads from the environment whatever is left undefined here.
    apiKey: apiKey ?? 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: { authorization: apiKey ? `Bearer ${apiKey}` : null },
    maxRetries: 0,
    fetch: io.fetch,
    logLevel: 'off',
  });
}

/** OpenAI counts cached tokens as part of the input. */
export function toTokens(
  input: number,
  output: number,
  cache?: { cached_tokens?: number; cache_write_tokens?: number } | null,
): Tokens {
  const cacheReadTokens = cache?.cached_tokens ?? 0;
  const cacheWriteTokens = cache?.cache_write_tokens ?? 0;
  const inputTokens = Math.max(0, (input || 0) - cacheReadTokens - cacheWriteTokens);
  return { inputTokens, outputTokens: output || 0, cacheReadTokens, cacheWriteTokens };
}
