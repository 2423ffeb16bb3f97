// Some models' chat templates have no place for tools, and some servers are started without them.
import { UserError } from '../events/errors';
import type { Block } from '../events/messages';
import type { ModelRequest } from './model';
import { sendableInput } from './tool-input';

/** The server turned down a request because it had tools. */
export class ToolsRefusedError extends UserError {}

/** The same request with its tools, calls and results as plain text, in the form that `callsWrittenIn` reads. */
export function withToolsAsText(request: ModelRequest): ModelRequest {
  const { system, tools, messages } = request;
  const shown = tools.find(({ example }) => example) ?? tools.at(-1);
  if (!shown) return request;
  const listed = tools.map(({ name, description, inputSchema }) =>
    JSON.stringify({ name, description, parameters: inputSchema }),
  );
  // A small model follows what it read last. Each turn has it, so that the server's cache of earlier ones holds.
  const howToCall: Block = {
    type: 'text',
    text: `To call a tool, write its name and arguments as JSON between tags, like this:\n${written(shown.name, shown.example)}`,
  };
  return {
    system: `${system}\n\nYour tools:\n${listed.join('\n')}`,
    tools: [],
    messages: messages.map(({ role, blocks }) => ({
      role,
      blocks: [...blocks.map(asText), ...(role === 'user' ? [howToCall] : [])],
    })),
  };
}

function written(name: string, input: unknown): string {
  return `<tool_call>${JSON.stringify({ name, arguments: sendableInput(input) })}</tool_call>`;
}

function asText(block: Block): Block {
  if (block.type === 'tool-result') return { type: 'text', text: `<tool_response>\n${block.text}\n</tool_response>` };
  return block.type === 'tool-call' ? { type: 'text', text: written(block.name, block.input) } : block;
}
