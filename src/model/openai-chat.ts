import type OpenAI from 'openai';
import { messageOf } from '../events/errors';
import type { Block } from '../events/messages';
import type { Attempt, AttemptIo, Completion, Connection } from './connection';
import { CALL_FIELDS, MESSAGE_FIELDS, toChatRequest } from './openai-chat-request';
import { createClient, toTokens } from './openai-client';
import { newCallId } from './text-calls';
import { parseToolInput } from './tool-input';
import { billedIn } from './usage';

/** A piece of OpenRouter's record of a model's thinking. */
type Detail = { type?: string; index?: number; text?: string; summary?: string; signature?: string | null };
type Part = OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall & { extra_content?: unknown };

/** With what other servers add to OpenAI's format. */
interface Delta {
  /** Mistral's thinking models send a list. */
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: Part[];
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: Detail[];
  extra_content?: unknown;
}

interface Call {
  index: number;
  id?: string;
  name: string;
  json: string;
  extra_content?: unknown;
}

const ENDINGS: Record<string, Completion['ending']> = { length: 'cut-off', content_filter: 'refused' };
/** A small model can repeat itself without end. Some servers reject a `max_tokens` near their context, so we count. */
const MOST_CHARACTERS = 128_000;
const MISTRAL = /(mi[sx]|codes|devs|magis|minis|pix)tral/i;
const WANTS_ALTERNATION = /role 'user' after role 'tool'|roles must alternate/i;

/** The Chat Completions API, which every OpenAI-compatible server speaks. */
export function connect(connection: Connection): Attempt {
  let alternates = MISTRAL.test(connection.model);
  return async (request, io) => {
    const { completions } = createClient(connection, io).chat;
    const send = (): Promise<AsyncIterable<OpenAI.ChatCompletionChunk>> =>
      completions.create(toChatRequest(connection.model, request, alternates), { signal: io.signal });
    const chunks = await send().catch((error: unknown) => {
      // A gateway can give such a model any name.
      if (alternates || !WANTS_ALTERNATION.test(messageOf(error))) throw error;
      alternates = true;
      return send();
    });
    return readStream(chunks, io);
  };
}

async function readStream(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>, io: AttemptIo): Promise<Completion> {
  const calls: Call[] = [];
  const details: Detail[] = [];
  const said = { text: '', thinking: '', refusal: '' };
  const fields: Record<string, unknown> = {};
  let finish: string | undefined;
  for await (const { choices, usage } of chunks) {
    if (usage)
      io.onTokens(toTokens(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details), billedIn(usage));
    finish = choices?.[0]?.finish_reason || finish;
    const delta: Delta = choices?.[0]?.delta ?? {};
    const thinking = delta.reasoning_content || delta.reasoning;
    if (thinking) {
      fields[delta.reasoning_content ? 'reasoning_content' : 'reasoning'] = said.thinking += thinking;
      io.onDelta('thinking', thinking);
    }
    const text = Array.isArray(delta.content) ? delta.content.map((part) => part.text ?? '').join('') : delta.content;
    if (text) {
      said.text += text;
      io.onDelta('text', text);
    }
    said.refusal += delta.refusal ?? '';
    if (delta.extra_content) fields.extra_content = delta.extra_content;
    for (const detail of delta.reasoning_details ?? []) addDetail(details, detail);
    for (const part of delta.tool_calls ?? []) addToCall(calls, part, io);
    if (calls.reduce((sum, { json }) => sum + json.length, said.text.length + said.thinking.length) > MOST_CHARACTERS) {
      finish = 'length';
      break;
    }
  }
  if (details.length) fields.reasoning_details = details;
  const blocks: Block[] = [{ type: 'text', text: said.text }, ...toBlocks(calls)];
  if (Object.keys(fields).length)
    blocks.unshift({ type: 'opaque', provider: MESSAGE_FIELDS, data: fields, text: said.thinking || undefined });
  if (said.refusal) return { blocks, ending: 'refused', explanation: said.refusal };
  return { blocks, ending: finish ? (ENDINGS[finish] ?? 'complete') : 'dropped' };
}

function addToCall(calls: Call[], { index, id, function: part, extra_content }: Part, io: AttemptIo): void {
  // Some servers give every call the same index, and tell them apart only by id.
  let call = calls.findLast((known) => known.index === index && (!id || !part?.name || known.id === id));
  if (!call) calls.push((call = { index, id, name: '', json: '' }));
  call.name ||= part?.name ?? '';
  call.json += part?.arguments ?? '';
  call.extra_content ??= extra_content;
  io.onToolInput(part?.arguments ?? '');
}

/** Text arrives in pieces with its signature last, and is accepted back only whole. */
function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const key = piece.type === 'reasoning.text' ? 'text' : piece.type === 'reasoning.summary' ? 'summary' : undefined;
  if (!key || !last || last.type !== piece.type || last.index !== piece.index || last.signature) details.push(piece);
  else Object.assign(last, piece, { [key]: (last[key] ?? '') + (piece[key] ?? '') });
}

function toBlocks(calls: readonly Call[]): Block[] {
  const extras: Record<string, object> = {};
  const blocks = calls.map(({ id: given, name, json, extra_content }): Block => {
    const id = given || newCallId();
    if (extra_content) extras[id] = { extra_content };
    return { type: 'tool-call', id, name, input: parseToolInput(json) };
  });
  return Object.keys(extras).length ? [{ type: 'opaque', provider: CALL_FIELDS, data: extras }, ...blocks] : blocks;
}
