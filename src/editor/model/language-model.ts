import * as vscode from 'vscode';
import { UserError } from '../../events/errors';
import type { Block, Message } from '../../events/messages';
import { NO_USAGE } from '../../events/run-state';
import {
  ContextOverflowError,
  type ContextWindow,
  type Model,
  type ModelIo,
  type ModelReply,
  type ModelRequest,
} from '../../model/model';
import { withRetries } from '../../model/retry';
import { withToken } from '../cancellation';
import { LARGER_MODEL, explainEditorFault } from './editor-faults';

type Part = vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart | vscode.LanguageModelToolResultPart;

/** How the `model` setting names a model of the editor. */
export function settingFor({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

export async function openLanguageModel(name: string | undefined): Promise<Model> {
  const models = await vscode.lm.selectChatModels();
  const chat = name ? models.find((model) => name === settingFor(model) || name === model.id) : models[0];
  if (chat) return new LanguageModel(chat);
  const missing = name ? `The editor has no language model "${name}".` : 'The editor has no language models.';
  throw new UserError(`${missing} Sign in to the extension that provides one, or run "Fix Until Green: Choose Model".`);
}

/** A model that another extension provides. That extension does the billing. */
class LanguageModel implements Model {
  readonly id: string;
  private readonly tokenCounts = new Map<string, number>();

  constructor(private readonly chat: vscode.LanguageModelChat) {
    this.id = settingFor(chat);
  }

  window(): Promise<ContextWindow> {
    return Promise.resolve({ tokens: this.chat.maxInputTokens, advice: LARGER_MODEL });
  }

  async reply(request: ModelRequest, io: ModelIo): Promise<ModelReply> {
    const inputTokens = await this.countTokens([request.system, request.tools, ...request.messages]);
    if (inputTokens > this.chat.maxInputTokens) {
      throw new ContextOverflowError(`The conversation is too long for ${this.chat.name}. ${LARGER_MODEL}`);
    }
    let tries = 0;
    const tryOnce = (): Promise<Block[]> =>
      withToken(io.signal, (token) => this.stream(request, io, token)).catch((error: unknown) => {
        throw explainEditorFault(error, this.chat.name, ++tries);
      });
    const blocks = await withRetries(tryOnce, io);
    const usage = { ...NO_USAGE, inputTokens, outputTokens: await this.countTokens(blocks) };
    return { blocks, cutOff: false, usage, costEstimated: false };
  }

  private async stream(request: ModelRequest, io: ModelIo, token: vscode.CancellationToken): Promise<Block[]> {
    const response = await this.chat.sendRequest(
      // The API has no system role.
      [vscode.LanguageModelChatMessage.User(request.system), ...request.messages.flatMap(toChatMessage)],
      {
        tools: request.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
        justification: 'To propose patches for the checks that fail.',
      },
      token,
    );
    let text = '';
    const calls: Block[] = [];
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelTextPart) {
        text += part.value;
        io.onDelta('text', part.value);
      } else if (part instanceof vscode.LanguageModelToolCallPart) {
        calls.push({ type: 'tool-call', id: part.callId, name: part.name, input: part.input });
      }
    }
    return text.trim() ? [{ type: 'text', text }, ...calls] : calls;
  }

  /** The API reports no usage, so each piece is counted, once, with the model's own tokenizer. */
  private async countTokens(pieces: unknown[]): Promise<number> {
    let total = 0;
    for (const text of pieces.map((piece) => JSON.stringify(piece))) {
      const count = this.tokenCounts.get(text) ?? (await this.chat.countTokens(text));
      this.tokenCounts.set(text, count);
      total += count;
    }
    return total;
  }
}

function toChatMessage({ role, blocks }: Message): vscode.LanguageModelChatMessage[] {
  const roles = vscode.LanguageModelChatMessageRole;
  const parts = blocks.flatMap(toPart);
  return parts.length
    ? [new vscode.LanguageModelChatMessage(role === 'user' ? roles.User : roles.Assistant, parts)]
    : [];
}

function toPart(block: Block): Part[] {
  switch (block.type) {
    case 'text':
      return [new vscode.LanguageModelTextPart(block.text)];
    case 'tool-call':
      return [new vscode.LanguageModelToolCallPart(block.id, block.name, block.input as object)];
    case 'tool-result':
      return [new vscode.LanguageModelToolResultPart(block.callId, [new vscode.LanguageModelTextPart(block.text)])];
    case 'opaque':
      return [];
  }
}
