import type { Price } from '../config/settings';
import type { Tokens } from './connection';
import { isHostedOnly, plainId } from './model-ids';

interface ListPrice extends Price {
  /** The price of a request with more input tokens than `above`. */
  long?: Price & { above: number };
}

export interface Tariff {
  price: ListPrice;
  estimated: boolean;
  /** It holds even where a gateway names a cost, which may be in credits. */
  isUsersOwn?: boolean;
}

/**
 * USD per million tokens as listed in December 2026, without a cloud's regional premium. Claude's are from Anthropic's
 * model pages, except Opus 5.6 (Sim's model catalogue) and some older ones. Those, GPT-5.4 and GPT-5.5 are from the data
 * of @pydantic/genai-prices 0.1.13. GPT-6's are from LiteLLM's release post.
 */
const LIST_PRICES = new Map<string, ListPrice>([
  ['claude-sonnet-5-6', { input: 2, output: 10 }],
  ['claude-sonnet-5-5', { input: 2, output: 10 }],
  ['claude-sonnet-5', { input: 2, output: 10 }],
  ['claude-sonnet-4-6', { input: 3, output: 15 }],
  ['claude-sonnet-4-5', { input: 3, output: 15, long: { above: 200_000, input: 6, output: 22.5 } }],
  ['claude-opus-5-6', { input: 4, output: 20 }],
  ['claude-opus-5-5', { input: 4, output: 20 }],
  ['claude-opus-5', { input: 5, output: 25 }],
  ['claude-opus-4-8', { input: 5, output: 25 }],
  ['claude-opus-4-7', { input: 5, output: 25 }],
  ['claude-opus-4-6', { input: 5, output: 25 }],
  ['claude-opus-4-5', { input: 5, output: 25 }],
  ['claude-fable-5-2', { input: 8, output: 40 }],
  ['claude-fable-5-1', { input: 10, output: 50 }],
  ['claude-fable-5', { input: 10, output: 50 }],
  ['claude-haiku-5-5', { input: 0.1, output: 0.5, long: { above: 100_000, input: 0.5, output: 2.5 } }],
  ['claude-haiku-4-5', { input: 1, output: 5 }],
  ['gpt-6.1-sol', { input: 2, output: 10 }],
  ['gpt-6-sol', { input: 2, output: 10, long: { above: 272_000, input: 4, output: 15 } }],
  ['gpt-5.5', { input: 5, output: 30, long: { above: 272_000, input: 10, output: 45 } }],
  ['gpt-5.4', { input: 2.5, output: 15, long: { above: 272_000, input: 5, output: 22.5 } }],
]);
const CACHE_WRITE = 1.25;
const CACHE_READ = 0.1;

/** The user's own price, else the list price, else nothing for a model that they host, else the highest known. */
export function tariffOf(model: string, overrides: Record<string, Price>, isLocal: boolean): Tariff {
  const id = plainId(model);
  const own = new Map(Object.entries(overrides));
  const ownPrice = own.get(model) ?? own.get(id);
  if (ownPrice) return { price: ownPrice, estimated: false, isUsersOwn: true };
  const price = LIST_PRICES.get(id);
  if (price) return { price, estimated: false };
  if (isLocal && !isHostedOnly(model)) return { price: { input: 0, output: 0 }, estimated: false };
  const highest = (key: keyof Price): number => Math.max(...[...LIST_PRICES.values()].map((known) => known[key]));
  return { price: { input: highest('input'), output: highest('output') }, estimated: true };
}

/** In USD, for one request. */
export function costOf(tokens: Tokens, price: ListPrice): number {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = tokens;
  const { long } = price;
  const { input, output } = long && inputTokens + cacheReadTokens + cacheWriteTokens > long.above ? long : price;
  const weighted = inputTokens + cacheWriteTokens * CACHE_WRITE + cacheReadTokens * CACHE_READ;
  return (weighted * input + outputTokens * output) / 1e6;
}
