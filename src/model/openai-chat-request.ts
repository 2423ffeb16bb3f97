import type OpenAI from 'openai';
import type { Block, Message } from '../events/messages';
import type { ModelRequest } from './model';
import { sendableInput } from './tool-input';

/** Marks the fields of a reply that its server may insist on getting back, such as its thinking. */
export const MESSAGE_FIELDS = 'openai-chat';
/** The same for each tool call, by its id. Gemini signs them. */
export const CALL_FIELDS = 'openai-chat-calls';

/** `alternates` is for a server that wants the assistant to speak between a tool's result and the user. */
export function toChatRequest(
  model: string,
  { system, tools, messages }: ModelRequest,
  alternates: boolean,
): OpenAI.ChatCompletionCreateParamsStreaming {
  const turns = messages.flatMap((message) =>
    message.role === 'user' ? fromUser(message, alternates) : fromAssistant(message),
  );
  return {
    model,
    stream: true,
    stream_options: { include_usage: true },
    messages: [{ role: 'system', content: system }, ...turns],
    ...(tools.length && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function' as const,
        function: { name, description, parameters: inputSchema },
      })),
    }),
  };
}

function fromUser({ blocks }: Message, alternates: boolean): OpenAI.ChatCompletionMessageParam[] {
  const content = textOf(blocks);
  const results = blocks
    .filter((block) => block.type === 'tool-result')
    .map(({ callId, text }) => ({ role: 'tool' as const, tool_call_id: callId, content: text }));
  if (results.length && !content) return results;
  const between = alternates && results.length ? [{ role: 'assistant' as const, content: 'Noted.' }] : [];
  return [...results, ...between, { role: 'user', content }];
}

function fromAssistant({ blocks }: Message): OpenAI.ChatCompletionMessageParam {
  const kept = (provider: string): Record<string, object> =>
    (blocks.filter((block) => block.type === 'opaque').find((block) => block.provider === provider)?.data ??
      {}) as Record<string, object>;
  const calls = blocks
    .filter((block) => block.type === 'tool-call')
    .map(({ id, name, input }) => ({
      type: 'function' as const,
      id,
      function: { name, arguments: JSON.stringify(sendableInput(input)) },
      ...kept(CALL_FIELDS)[id],
    }));
  const said = calls.length
    ? { content: textOf(blocks), tool_calls: calls }
    : { content: textOf(blocks) || '(nothing)' };
  return { role: 'assistant', ...said, ...kept(MESSAGE_FIELDS) };
}

function textOf(blocks: readonly Block[]): string {
  return blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
}
