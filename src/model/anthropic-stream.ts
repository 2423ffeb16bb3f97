import type { Anthropic } from '@anthropic-ai/sdk';
import type { Block } from '../events/messages';
import { toAnthropicRequest } from './anthropic-request';
import type { Attempt, AttemptIo, Completion, Tokens } from './connection';
import { parseToolInput } from './tool-input';
import { NO_TOKENS, billedIn, countOf } from './usage';

const ENDINGS: Partial<Record<Anthropic.StopReason, Completion['ending']>> = {
  max_tokens: 'cut-off',
  refusal: 'refused',
  model_context_window_exceeded: 'context-full',
};

/** Retries and the watch for silence are ours. */
export const CLIENT_OPTIONS = { maxRetries: 0, streamIdleTimeout: null, logLevel: 'off' } as const;

/** Any of Anthropic's clients, of which `open` makes one for each try. */
export function throughMessages(
  model: string,
  open: (fetch: AttemptIo['fetch']) => { messages: Pick<Anthropic.Messages, 'create'> },
): Attempt {
  return async (request, io) => {
    const body = toAnthropicRequest(model, request);
    return readStream(await open(io.fetch).messages.create(body, { signal: io.signal }), io);
  };
}

/** The SDK's own accumulator repairs broken JSON, which would turn half a patch into a plausible one. */
async function readStream(events: AsyncIterable<Anthropic.RawMessageStreamEvent>, io: AttemptIo): Promise<Completion> {
  const parts = new Map<number, { block: Anthropic.ContentBlock; json: string }>();
  let tokens = NO_TOKENS;
  let last: Anthropic.RawMessageDeltaEvent['delta'] | undefined;
  for await (const event of events) {
    if (event.type === 'content_block_start') parts.set(event.index, { block: event.content_block, json: '' });
    else if (event.type === 'content_block_delta') {
      const part = parts.get(event.index);
      if (part && event.delta.type === 'input_json_delta') {
        part.json += event.delta.partial_json;
        io.onToolInput(event.delta.partial_json);
      } else if (part) extend(part.block, event.delta, io);
    } else if (event.type === 'message_start' || event.type === 'message_delta') {
      if (event.type === 'message_delta') last = event.delta;
      const usage = event.type === 'message_start' ? event.message.usage : event.usage;
      if (usage) io.onTokens((tokens = updateTokens(tokens, usage)), billedIn(usage));
    }
  }
  return {
    blocks: [...parts.values()].flatMap(({ block, json }) => toBlocks(block, json)),
    ending: last?.stop_reason ? (ENDINGS[last.stop_reason] ?? 'complete') : 'dropped',
    explanation: last?.stop_details?.explanation ?? undefined,
  };
}

function extend(block: Anthropic.ContentBlock, delta: Anthropic.RawContentBlockDelta, io: AttemptIo): void {
  if (block.type === 'text' && delta.type === 'text_delta') {
    block.text += delta.text;
    io.onDelta('text', delta.text);
  } else if (block.type === 'thinking' && delta.type === 'thinking_delta') {
    block.thinking += delta.thinking;
    io.onDelta('thinking', delta.thinking);
  } else if (block.type === 'thinking' && delta.type === 'signature_delta') block.signature = delta.signature;
}

/** Each report holds running totals, and may leave out those that have not changed. */
function updateTokens(known: Tokens, usage: Anthropic.Usage | Anthropic.MessageDeltaUsage): Tokens {
  return {
    inputTokens: countOf(usage.input_tokens) || known.inputTokens,
    outputTokens: countOf(usage.output_tokens) || known.outputTokens,
    cacheReadTokens: countOf(usage.cache_read_input_tokens) || known.cacheReadTokens,
    cacheWriteTokens: countOf(usage.cache_creation_input_tokens) || known.cacheWriteTokens,
  };
}

function toBlocks(block: Anthropic.ContentBlock, json: string): Block[] {
  switch (block.type) {
    case 'text':
      return [{ type: 'text', text: block.text }];
    case 'tool_use':
      return [
        { type: 'tool-call', id: block.id, name: block.name, input: json ? parseToolInput(json) : (block.input ?? {}) },
      ];
    case 'thinking':
      // Thinking that was cut off has no signature, and cannot be sent back.
      return block.signature ? [{ type: 'opaque', provider: 'anthropic', data: block, text: block.thinking }] : [];
    default:
      return [{ type: 'opaque', provider: 'anthropic', data: block }];
  }
}
