import { OpenAI } from 'openai';
import type { AttemptIo, Connection, Tokens } from './connection';
import { countOf } from './usage';

export function createClient({ endpoint, apiKey, withheldHeaders }: Connection, io: AttemptIo): OpenAI {
  return new OpenAI({
    baseURL: endpoint,
    // The SDK reads from the environment whatever is left undefined here.
    apiKey: apiKey ?? 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: { ...withheldHeaders, authorization: apiKey ? `Bearer ${apiKey}` : null },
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
  const cacheReadTokens = countOf(cache?.cached_tokens);
  const cacheWriteTokens = countOf(cache?.cache_write_tokens);
  const inputTokens = Math.max(0, countOf(input) - cacheReadTokens - cacheWriteTokens);
  return { inputTokens, outputTokens: countOf(output), cacheReadTokens, cacheWriteTokens };
}
