// Some models' chat templates have no place for tools, and some servers are started without them.
import type { Block } from '../events/messages';
import { UserError } from '../events/errors';
import type { ModelRequest } from './model';
import { sendableInput } from './tool-input';

/** The server turned down a request because it had tools. */
export class ToolsRefusedError extends UserError {}

const HOW_TO_CALL = `You act only by calling a tool. To call one, end your reply with its name and its arguments as JSON, between these tags:
<tool_call>{"name": "the tool's name", "arguments": {"an argument": "its value"}}</tool_call>`;

/** The same request with its tools, calls and results as plain text, in the form that `callsWrittenIn` reads. */
export function withToolsAsText({ system, tools, messages }: ModelRequest): ModelRequest {
  const listed = tools.map(({ name, description, inputSchema }) =>
    JSON.stringify({ name, description, parameters: inputSchema }),
  );
  return {
    system: tools.length ? `${system}\n\nYour tools:\n${listed.join('\n')}\n\n${HOW_TO_CALL}` : system,
    tools: [],
    messages: messages.map((message) => ({ ...message, blocks: message.blocks.map(asText) })),
  };
}

function asText(block: Block): Block {
  if (block.type === 'tool-result') return { type: 'text', text: `<tool_response>\n${block.text}\n</tool_response>` };
  if (block.type !== 'tool-call') return block;
  const call = JSON.stringify({ name: block.name, arguments: sendableInput(block.input) });
  return { type: 'text', text: `<tool_call>${call}</tool_call>` };
}
