import type { Price } from '../config/settings';
import type { Tokens } from './connection';

interface ListPrice extends Price {
  /** A request with more input tokens than `above` costs this many times as much. */
  surcharge?: { above: number; times: number };
}

export interface Tariff {
  price: ListPrice;
  estimated: boolean;
}

/** docs/models.md says where these come from. */
const LIST_PRICES = new Map<string, ListPrice>([
  ['claude-sonnet-5-6', { input: 2, output: 10 }],
  ['claude-sonnet-5-5', { input: 2, output: 10 }],
  ['claude-sonnet-5', { input: 2, output: 10 }],
  ['claude-opus-5-6', { input: 4, output: 20 }],
  ['claude-opus-5-5', { input: 4, output: 20 }],
  ['claude-opus-5', { input: 5, output: 25 }],
  ['claude-fable-5-2', { input: 8, output: 40 }],
  ['claude-fable-5-1', { input: 10, output: 50 }],
  ['claude-haiku-5-5', { input: 0.1, output: 0.5, surcharge: { above: 100_000, times: 5 } }],
  ['claude-haiku-4-5', { input: 1, output: 5 }],
  ['gpt-6.1-sol', { input: 2, output: 10 }],
  ['gpt-6-sol', { input: 2, output: 10 }],
]);
const CACHE_WRITE = 1.25;
const CACHE_READ = 0.1;

/** The user's own price, else the list price, else nothing for a model that they host, else the highest known. */
export function tariffOf(model: string, overrides: Record<string, Price>, selfHosted: boolean): Tariff {
  const undated = model.replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest)$/, '');
  const own = new Map(Object.entries(overrides));
  const price = own.get(model) ?? own.get(undated) ?? LIST_PRICES.get(undated);
  if (price) return { price, estimated: false };
  if (selfHosted) return { price: { input: 0, output: 0 }, estimated: false };
  const highest = (key: keyof Price): number => Math.max(...[...LIST_PRICES.values()].map((known) => known[key]));
  return { price: { input: highest('input'), output: highest('output') }, estimated: true };
}

/** In USD, for one request. */
export function costOf(tokens: Tokens, { input, output, surcharge }: ListPrice): number {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = tokens;
  const times = surcharge && inputTokens + cacheReadTokens + cacheWriteTokens > surcharge.above ? surcharge.times : 1;
  const weighted = inputTokens + cacheWriteTokens * CACHE_WRITE + cacheReadTokens * CACHE_READ;
  return (times * (weighted * input + outputTokens * output)) / 1e6;
}
