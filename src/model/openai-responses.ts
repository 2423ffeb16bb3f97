import { OpenAI } from 'openai';
import type { Block, Message } from '../events/messages';
import type { Attempt, AttemptIo, Completion, Connection } from './connection';
import { createClient, toTokens } from './openai-client';
import { parseToolInput, sendableInput } from './tool-input';
import { billedIn } from './usage';

type Item = OpenAI.Responses.ResponseInputItem;

/** Marks a block that says whether the text after it was commentary or the answer. The model wants that back. */
const PHASE = 'openai-phase';

/** OpenAI's Responses API. Its current models take tools nowhere else. */
export function connect(connection: Connection): Attempt {
  return async ({ system, tools, messages }, io) => {
    const body: OpenAI.Responses.ResponseCreateParamsStreaming = {
      model: connection.model,
      stream: true,
      store: false,
      instructions: system,
      input: messages.flatMap(toItems),
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        name,
        description,
        parameters: inputSchema,
        strict: false,
      })),
    };
    return readStream(await createClient(connection, io).responses.create(body, { signal: io.signal }), io);
  };
}

function toItems({ role, blocks }: Message): Item[] {
  // Reasoning is rejected without the item that followed it.
  const end = blocks.findLastIndex(({ type }) => type !== 'opaque') + 1;
  return blocks.slice(0, end).flatMap((block, index): Item[] => {
    switch (block.type) {
      case 'text': {
        const before = blocks[index - 1];
        const phase = before?.type === 'opaque' && before.provider === PHASE ? (before.data as object) : {};
        return [{ type: 'message', role, content: block.text, ...phase }];
      }
      case 'tool-call':
        return [
          {
            type: 'function_call',
            call_id: block.id,
            name: block.name,
            arguments: JSON.stringify(sendableInput(block.input)),
          },
        ];
      case 'tool-result':
        return [{ type: 'function_call_output', call_id: block.callId, output: block.text }];
      case 'opaque':
        return block.provider === 'openai-responses' ? [block.data as Item] : [];
    }
  });
}

async function readStream(
  events: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
  io: AttemptIo,
): Promise<Completion> {
  const blocks: Block[] = [];
  let refusal = '';
  for await (const event of events) {
    if (event.type === 'response.output_text.delta') io.onDelta('text', event.delta);
    else if (event.type === 'response.function_call_arguments.delta') io.onToolInput(event.delta);
    else if (event.type === 'response.refusal.delta') refusal += event.delta;
    else if (event.type === 'response.output_item.done') blocks.push(...toBlocks(event.item));
    else if (event.type === 'error') throw new OpenAI.APIError(undefined, event, undefined, undefined);
    else if (
      event.type === 'response.completed' ||
      event.type === 'response.incomplete' ||
      event.type === 'response.failed'
    ) {
      const { usage, error, incomplete_details } = event.response;
      if (usage)
        io.onTokens(toTokens(usage.input_tokens, usage.output_tokens, usage.input_tokens_details), billedIn(usage));
      if (event.type === 'response.failed') throw new OpenAI.APIError(undefined, error ?? {}, undefined, undefined);
      if (refusal || incomplete_details?.reason === 'content_filter')
        return { blocks, ending: 'refused', explanation: refusal };
      return { blocks, ending: event.type === 'response.completed' ? 'complete' : 'cut-off' };
    }
  }
  return { blocks, ending: 'dropped' };
}

function toBlocks(item: OpenAI.Responses.ResponseOutputItem): Block[] {
  if (item.type === 'function_call')
    return [{ type: 'tool-call', id: item.call_id, name: item.name, input: parseToolInput(item.arguments) }];
  if (item.type === 'message') {
    const text = item.content.map((part) => (part.type === 'output_text' ? part.text : '')).join('');
    const phase: Block[] = item.phase ? [{ type: 'opaque', provider: PHASE, data: { phase: item.phase } }] : [];
    return text.trim() ? [...phase, { type: 'text', text }] : [];
  }
  // Nothing is stored at OpenAI, so only reasoning that carries its own content can go back.
  const isPortable = item.type === 'reasoning' && item.encrypted_content;
  return isPortable ? [{ type: 'opaque', provider: 'openai-responses', data: item }] : [];
}
