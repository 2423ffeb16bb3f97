import { randomUUID } from 'node:crypto';
import type OpenAI from 'openai';
import type { Block, Message } from '../events/messages';
import type { Attempt, AttemptIo, Completion, Connection } from './connection';
import { createClient, toTokens } from './openai-client';
import { parseToolInput, sendableInput } from './tool-input';

/** Local servers stream a model's thinking under one of these names. */
type Delta = OpenAI.ChatCompletionChunk.Choice.Delta & { reasoning_content?: string; reasoning?: string };

const ENDINGS: Record<string, Completion['ending']> = { length: 'cut-off', content_filter: 'refused' };
/** A small model can repeat itself without end. Some servers reject a `max_tokens` near their context, so we count. */
const MOST_CHARACTERS = 128_000;

/** The Chat Completions API, which every OpenAI-compatible server speaks. */
export function connect(connection: Connection): Attempt {
  return async ({ system, tools, messages }, io) => {
    const body: OpenAI.ChatCompletionCreateParamsStreaming = {
      model: connection.model,
      stream: true,
      stream_options: { include_usage: true },
      messages: [{ role: 'system', content: system }, ...messages.flatMap(toParams)],
      ...(tools.length && {
        tools: tools.map(({ name, description, inputSchema }) => ({
          type: 'function' as const,
          function: { name, description, parameters: inputSchema },
        })),
      }),
    };
    return readStream(await createClient(connection, io).chat.completions.create(body, { signal: io.signal }), io);
  };
}

function toParams({ role, blocks }: Message): OpenAI.ChatCompletionMessageParam[] {
  const content = blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
  if (role === 'user') {
    const results = blocks
      .filter((block) => block.type === 'tool-result')
      .map(({ callId, text }) => ({ role: 'tool' as const, tool_call_id: callId, content: text }));
    return content || !results.length ? [...results, { role, content }] : results;
  }
  const calls = blocks
    .filter((block) => block.type === 'tool-call')
    .map(({ id, name, input }) => ({
      type: 'function' as const,
      id,
      function: { name, arguments: JSON.stringify(sendableInput(input)) },
    }));
  // A server that sent its thinking in a field of its own may insist on getting it back there.
  const thinking = blocks.find((block) => block.type === 'opaque' && block.provider === 'openai-chat');
  const extra = thinking?.type === 'opaque' ? (thinking.data as object) : {};
  return [
    calls.length ? { role, content, tool_calls: calls, ...extra } : { role, content: content || '(nothing)', ...extra },
  ];
}

async function readStream(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>, io: AttemptIo): Promise<Completion> {
  const calls: { index: number; id?: string; name: string; json: string }[] = [];
  const said = { text: '', thinking: '', refusal: '' };
  let thinkingField = '';
  let finish: string | undefined;
  for await (const { choices, usage } of chunks) {
    if (usage) io.onTokens(toTokens(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details));
    finish = choices?.[0]?.finish_reason || finish;
    const delta: Delta = choices?.[0]?.delta ?? {};
    const thinking = delta.reasoning_content || delta.reasoning;
    if (thinking) {
      thinkingField = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
      said.thinking += thinking;
      io.onDelta('thinking', thinking);
    }
    if (delta.content) {
      said.text += delta.content;
      io.onDelta('text', delta.content);
    }
    said.refusal += delta.refusal ?? '';
    for (const { index, id, function: part } of delta.tool_calls ?? []) {
      // Some servers give every call the same index, and tell them apart only by id.
      let call = calls.findLast((known) => known.index === index && (!id || !part?.name || known.id === id));
      if (!call) calls.push((call = { index, id, name: '', json: '' }));
      call.name ||= part?.name ?? '';
      call.json += part?.arguments ?? '';
      io.onToolInput(part?.arguments ?? '');
    }
    if (calls.reduce((sum, { json }) => sum + json.length, said.text.length + said.thinking.length) > MOST_CHARACTERS) {
      finish = 'length';
      break;
    }
  }
  const blocks: Block[] = [{ type: 'text', text: said.text }];
  if (said.thinking)
    blocks.unshift({
      type: 'opaque',
      provider: 'openai-chat',
      data: { [thinkingField]: said.thinking },
      text: said.thinking,
    });
  for (const { id, name, json } of calls)
    blocks.push({ type: 'tool-call', id: id || `call_${randomUUID().slice(0, 8)}`, name, input: parseToolInput(json) });
  if (said.refusal) return { blocks, ending: 'refused', explanation: said.refusal };
  return { blocks, ending: finish ? (ENDINGS[finish] ?? 'complete') : 'dropped' };
}
