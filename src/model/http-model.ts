import { UserError } from '../events/errors';
import type { Block, Usage } from '../events/messages';
import { formatDuration } from '../events/wording';
import type { Attempt, Completion, Connection, Tokens } from './connection';
import { SHORTEN, explainFault, tidy } from './faults';
import { ContextOverflowError, type Model, type ModelIo, type ModelReply, type ModelRequest } from './model';
import { type Tariff, costOf } from './prices';
import { PassingFault, withRetries } from './retry';

/** All that the HTTP providers share: retries, the watch for a stalled stream, cost, and what a reply may hold. */
export class HttpModel implements Model {
  readonly id: string;

  constructor(
    private readonly attempt: Attempt,
    private readonly connection: Connection,
    private readonly tariff: Tariff,
  ) {
    this.id = connection.model;
  }

  async reply(request: ModelRequest, io: ModelIo): Promise<ModelReply> {
    const tries: Tokens[] = [];
    try {
      return await this.complete(request, io, tries);
    } catch (error) {
      if (tries.length) io.onWasted?.(this.total(tries), this.tariff.estimated);
      throw error;
    }
  }

  private async complete(request: ModelRequest, io: ModelIo, tries: Tokens[]): Promise<ModelReply> {
    const sendable = wellFormed(request);
    const { blocks, ending, explanation } = await withRetries(() => this.tryOnce(sendable, io, tries), io);
    if (ending === 'context-full')
      throw new ContextOverflowError(`The conversation has filled the context of ${this.id}. ${SHORTEN}`);
    if (ending === 'refused') {
      const why = explanation ? ` (${tidy(explanation, this.connection.apiKey)})` : '';
      throw new UserError(`${this.id} refused this request${why}. Reword the goal, or choose another model.`);
    }
    const cutOff = ending === 'cut-off';
    const keep = (block: Block): boolean =>
      block.type === 'text' ? !!block.text.trim() : !cutOff || block.type !== 'tool-call';
    const costEstimated = this.tariff.estimated || (!tries.length && this.tariff.price.output > 0);
    // A server that reports no usage must not make a paid model look free.
    if (!tries.length) tries.push(guessTokens(request, blocks));
    return { blocks: blocks.filter(keep), cutOff, usage: this.total(tries), costEstimated };
  }

  private async tryOnce(request: ModelRequest, io: ModelIo, tries: Tokens[]): Promise<Completion> {
    const { endpoint, idleMs } = this.connection;
    const { host } = new URL(endpoint);
    const index = tries.length;
    const stall = new AbortController();
    const watchdog = setTimeout(() => stall.abort(), idleMs);
    try {
      const completion = await this.attempt(request, {
        signal: AbortSignal.any([io.signal, stall.signal]),
        onDelta: (kind, text) => io.onDelta(kind, text),
        fetch: watchedFetch(() => watchdog.refresh()),
        onTokens: (tokens) => (tries[index] = tokens),
      });
      if (completion.ending !== 'dropped') return completion;
    } catch (error) {
      if (!stall.signal.aborted) throw error instanceof PassingFault ? error : explainFault(error, this.connection);
    } finally {
      clearTimeout(watchdog);
    }
    if (stall.signal.aborted)
      throw new PassingFault(`${host} sent nothing for ${formatDuration(idleMs)}`, { mostTries: 4 });
    throw new PassingFault(`the reply from ${host} broke off`, { advice: 'Check the endpoint, or run again later.' });
  }

  private total(tries: readonly Tokens[]): Usage {
    const sum = (amount: (tokens: Tokens) => number): number => tries.reduce((all, one) => all + amount(one), 0);
    return {
      inputTokens: sum((tokens) => tokens.inputTokens),
      outputTokens: sum((tokens) => tokens.outputTokens),
      cacheReadTokens: sum((tokens) => tokens.cacheReadTokens),
      cacheWriteTokens: sum((tokens) => tokens.cacheWriteTokens),
      costUsd: sum((tokens) => costOf(tokens, this.tariff.price)),
    };
  }
}

function watchedFetch(onActivity: () => void): typeof fetch {
  return async (input, init) => {
    const response = await fetch(input, init);
    const watch = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        onActivity();
        stream.enqueue(chunk);
      },
    });
    return response.ok ? new Response(response.body?.pipeThrough(watch), response) : response;
  };
}

/** Text cut in the middle of an emoji holds half a surrogate pair, for which the APIs reject the whole request. */
function wellFormed(request: ModelRequest): ModelRequest {
  const mend = (_key: string, value: unknown): unknown => (typeof value === 'string' ? value.toWellFormed() : value);
  return JSON.parse(JSON.stringify(request, mend)) as ModelRequest;
}

function guessTokens(request: ModelRequest, blocks: readonly Block[]): Tokens {
  const size = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
  return { inputTokens: size(request), outputTokens: size(blocks), cacheReadTokens: 0, cacheWriteTokens: 0 };
}
