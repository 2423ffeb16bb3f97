import { UserError } from '../events/errors';
import type { Block } from '../events/messages';
import { formatDuration } from '../events/wording';
import type { Attempt, Completion, Connection, Tokens } from './connection';
import { explainFault, tidy } from './faults';
import {
  ContextOverflowError,
  type ContextWindow,
  type Model,
  type ModelIo,
  type ModelReply,
  type ModelRequest,
} from './model';
import { isHostedOnly } from './model-ids';
import type { Tariff } from './prices';
import { fetchWithinOrigin } from './redirects';
import { PassingFault, withRetries } from './retry';
import { callsWrittenIn, mentionsCall } from './text-calls';
import { ToolsRefusedError, withToolsAsText } from './text-tools';
import { NO_TOKENS, usageOf } from './usage';
import { WindowWatch } from './window-watch';

const SHORTEN = 'Pin less, fix fewer failures at a time, or use a model with a larger context.';

/** What has passed in one try. */
interface Traffic {
  /** The server began a reply, and so bills the try whether or not it reports on it. */
  isAccepted: boolean;
  tokens: Tokens;
  billedUsd?: number;
  /** Characters of text, thinking and tool input. */
  received: number;
}

/** All that the HTTP providers share: retries, the watch for a stalled stream, cost, and what a reply may hold. */
export class HttpModel implements Model {
  readonly id: string;
  private readonly watch: WindowWatch | undefined;
  private refusesTools = false;

  constructor(
    private readonly attempt: Attempt,
    private readonly connection: Connection,
    private readonly tariff: Tariff,
  ) {
    this.id = connection.model;
    this.watch = connection.isSelfHosted ? new WindowWatch(connection) : undefined;
  }

  async window(signal: AbortSignal): Promise<ContextWindow | undefined> {
    return this.watch?.window(signal);
  }

  async reply(request: ModelRequest, io: ModelIo): Promise<ModelReply> {
    const sendable = wellFormed(request);
    this.watch?.assertFits(sendable);
    const asText = this.refusesTools || !!this.watch?.dropsTools;
    try {
      return await withRetries(() => this.tryOnce(sendable, asText, io), io);
    } catch (error) {
      if (asText || !(error instanceof ToolsRefusedError) || isHostedOnly(this.id)) throw error;
      this.refusesTools = true;
      return this.reply(request, io);
    }
  }

  private async tryOnce(request: ModelRequest, asText: boolean, io: ModelIo): Promise<ModelReply> {
    const traffic: Traffic = { isAccepted: false, tokens: NO_TOKENS, received: 0 };
    const used = (): ReturnType<typeof usageOf> =>
      usageOf(
        traffic.tokens,
        { sent: JSON.stringify(request).length, received: traffic.received },
        this.tariff,
        traffic.billedUsd,
      );
    try {
      const completion = await this.stream(asText ? withToolsAsText(request) : request, io, traffic);
      // Some servers send a reply whole, with no pieces before it.
      traffic.received = Math.max(traffic.received, lengthOf(completion.blocks));
      const content = this.contentOf(this.withWrittenCalls(completion, request, io));
      this.noticeCut(request, traffic.tokens, content.blocks, io);
      return { ...content, ...used() };
    } catch (error) {
      if (traffic.isAccepted) {
        const { usage, costEstimated } = used();
        io.onWasted?.(usage, costEstimated);
      }
      throw error;
    }
  }

  private async stream(request: ModelRequest, io: ModelIo, traffic: Traffic): Promise<Completion> {
    const { endpoint, idleMs } = this.connection;
    const { host } = new URL(endpoint);
    const stall = new AbortController();
    const watchdog = setTimeout(() => stall.abort(), idleMs);
    try {
      const completion = await this.attempt(request, {
        signal: AbortSignal.any([io.signal, stall.signal]),
        fetch: watchedFetch(() => {
          traffic.isAccepted = true;
          watchdog.refresh();
        }),
        onDelta(kind, text) {
          traffic.received += text.length;
          io.onDelta(kind, text);
        },
        onToolInput: (json) => (traffic.received += json.length),
        onTokens: (tokens, billedUsd = traffic.billedUsd) => Object.assign(traffic, { tokens, billedUsd }),
      });
      if (completion.ending !== 'dropped') return completion;
    } catch (error) {
      if (!stall.signal.aborted) throw explainFault(error, this.connection, this.watch?.advice ?? SHORTEN);
    } finally {
      clearTimeout(watchdog);
    }
    if (stall.signal.aborted)
      throw new PassingFault(`${host} sent nothing for ${formatDuration(idleMs)}`, { mostTries: 4 });
    throw new PassingFault(`the reply from ${host} broke off`, { advice: 'Check the endpoint, or run again later.' });
  }

  private withWrittenCalls(completion: Completion, { tools }: ModelRequest, io: ModelIo): Completion {
    const { blocks, ending } = completion;
    // These models call tools properly, so what looks like a call in their text is a quotation.
    if (ending !== 'complete' || hasCall(blocks) || isHostedOnly(this.id)) return completion;
    const text = blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
    const written = callsWrittenIn(text, tools);
    if (written) return { ...completion, blocks: [...blocks.filter(({ type }) => type !== 'text'), ...written] };
    if (mentionsCall(text, tools))
      io.onWarning?.(
        `${this.id} wrote a tool call as text, and it was broken or ambiguous. If that goes on, use a model and a chat template that support tools.`,
      );
    return completion;
  }

  /** A call made on a cut prompt is still checked like any other. Without one, the request is worth fitting and repeating. */
  private noticeCut(request: ModelRequest, tokens: Tokens, blocks: readonly Block[], io: ModelIo): void {
    const why = this.watch?.whyCut(request, tokens);
    if (!why) return;
    io.onWarning?.(why);
    if (hasCall(blocks)) return;
    this.watch?.learn(tokens.inputTokens + tokens.cacheReadTokens);
    throw new ContextOverflowError(why);
  }

  private contentOf({ blocks, ending, explanation }: Completion): Pick<ModelReply, 'blocks' | 'cutOff'> {
    if (ending === 'context-full')
      throw new ContextOverflowError(
        `The conversation has filled the context of ${this.id}. ${this.watch?.advice ?? SHORTEN}`,
      );
    if (ending === 'refused') {
      const why = explanation ? ` (${tidy(explanation, this.connection.apiKey)})` : '';
      throw new UserError(`${this.id} refused this request${why}. Reword the goal, or choose another model.`);
    }
    const cutOff = ending === 'cut-off';
    const keep = (block: Block): boolean =>
      block.type === 'text' ? !!block.text.trim() : !cutOff || block.type !== 'tool-call';
    return { blocks: blocks.filter(keep), cutOff };
  }
}

const hasCall = (blocks: readonly Block[]): boolean => blocks.some(({ type }) => type === 'tool-call');

/** `onActivity` is called for each piece of a response that is not an error. */
function watchedFetch(onActivity: () => void): typeof fetch {
  return async (input, init) => {
    const response = await fetchWithinOrigin(input, init);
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

function lengthOf(blocks: readonly Block[]): number {
  const texts = blocks.map((block) => (block.type === 'tool-call' ? JSON.stringify(block.input) : block.text));
  return texts.join('').length;
}
