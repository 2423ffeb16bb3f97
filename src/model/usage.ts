import type { Usage } from '../events/messages';
import type { Tokens } from './connection';
import { type Tariff, costOf } from './prices';

const CHARACTERS_PER_TOKEN = 4;
/** Far beyond any tokenizer on real text, so that a true count is never doubted. */
const MOST_CHARACTERS_PER_TOKEN = 50;

export const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

/** A figure from a server, or 0 if it is no count. */
export function countOf(figure: unknown): number {
  return typeof figure === 'number' && figure > 0 && figure <= Number.MAX_SAFE_INTEGER ? Math.ceil(figure) : 0;
}

/** What a gateway says that a reply cost, in USD. With a key of the user's own, OpenRouter's `cost` is only its fee. */
export function billedIn(usage: object): number | undefined {
  const isAmount = (figure: unknown): figure is number => Number.isFinite(figure) && (figure as number) >= 0;
  const { cost, is_byok, cost_details } = usage as Record<string, unknown>;
  const upstream = is_byok ? (cost_details as Record<string, unknown> | undefined)?.upstream_inference_cost : 0;
  return isAmount(cost) && isAmount(upstream) ? cost + upstream : undefined;
}

/** What one try used. A count that is too small for the characters that passed gives way to an estimate from them. */
export function usageOf(
  reported: Tokens,
  characters: { sent: number; received: number },
  { price, estimated, isUsersOwn }: Tariff,
  billedUsd?: number,
): { usage: Usage; costEstimated: boolean } {
  const missingInput = missing(
    reported.inputTokens + reported.cacheReadTokens + reported.cacheWriteTokens,
    characters.sent,
  );
  const missingOutput = missing(reported.outputTokens, characters.received);
  const tokens = {
    ...reported,
    inputTokens: reported.inputTokens + missingInput,
    outputTokens: reported.outputTokens + missingOutput,
  };
  if (billedUsd !== undefined && !isUsersOwn) return { usage: { ...tokens, costUsd: billedUsd }, costEstimated: false };
  const costUsd = costOf(tokens, price);
  return { usage: { ...tokens, costUsd }, costEstimated: estimated || costUsd > costOf(reported, price) };
}

function missing(tokens: number, characters: number): number {
  return tokens * MOST_CHARACTERS_PER_TOKEN < characters ? Math.ceil(characters / CHARACTERS_PER_TOKEN) - tokens : 0;
}
