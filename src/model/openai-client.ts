import { type APIError, OpenAI } from 'openai';
import type { AttemptIo, Connection, Tokens } from './connection';
import { countOf } from './usage';

class Client extends OpenAI {
  /** The SDK reads only `{ error }`. Gemini puts that in a list, and Mistral and vLLM leave it off. */
  protected override makeStatusError(...[status, body, ...rest]: Parameters<OpenAI['makeStatusError']>): APIError {
    const first: unknown = [body].flat()[0];
    const isBare = typeof first === 'object' && first !== null && !('error' in first);
    return super.makeStatusError(status, (isBare ? { error: first } : first) as object, ...rest);
  }
}

export function createClient({ endpoint, apiKey, withheldHeaders }: Connection, io: AttemptIo): OpenAI {
  return new Client({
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
