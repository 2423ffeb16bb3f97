import type Anthropic from '@anthropic-ai/sdk';
import type { Block, Message } from '../events/messages';
import type { ModelRequest } from './model';
import { plainId } from './model-ids';
import { sendableInput } from './tool-input';

const MAX_TOKENS = 32_000;
const CACHED = { cache_control: { type: 'ephemeral' } } as const;
/** Adaptive thinking came with Claude 4.6. */
const THINKS_ADAPTIVELY = /claude-[a-z]+-(4-[6-9]|[5-9])\b/;

export function toAnthropicRequest(
  model: string,
  { system, tools, messages }: ModelRequest,
): Anthropic.MessageCreateParamsStreaming {
  // The last mark writes this request to the cache; the one before reads the previous request, however far back.
  const marked = messages.filter(({ role }) => role === 'user').slice(-2);
  return {
    model,
    stream: true,
    max_tokens: MAX_TOKENS,
    ...(THINKS_ADAPTIVELY.test(plainId(model)) && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(system.trim() && { system: [{ type: 'text', text: system, ...CACHED }] }),
    ...(tools.length && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: { ...inputSchema, type: 'object' as const },
      })),
    }),
    messages: messages.map((message) => {
      const content = contentOf(message);
      if (marked.includes(message)) Object.assign(content.at(-1)!, CACHED);
      return { role: message.role, content };
    }),
  };
}

/** The API wants tool results first, and a message that ends in something other than thinking. */
function contentOf({ blocks }: Message): Anthropic.ContentBlockParam[] {
  const content = blocks
    .filter((block) => block.type !== 'opaque' || block.provider === 'anthropic')
    .filter((block) => block.type !== 'text' || block.text.trim())
    .sort((a, b) => Number(b.type === 'tool-result') - Number(a.type === 'tool-result'));
  if ((content.at(-1)?.type ?? 'opaque') === 'opaque') content.push({ type: 'text', text: '(nothing)' });
  return content.map(toParam);
}

function toParam(block: Block): Anthropic.ContentBlockParam {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: block.text };
    case 'tool-call':
      return { type: 'tool_use', id: block.id, name: block.name, input: sendableInput(block.input) };
    case 'tool-result':
      return {
        type: 'tool_result',
        tool_use_id: block.callId,
        content: block.text.trim() ? block.text : '(nothing)',
        ...(block.isError && { is_error: true }),
      };
    case 'opaque':
      return block.data as Anthropic.ContentBlockParam;
  }
}
