// A step of the loopback model that hands the reader's requests to a real model.
import type { Model } from '../../../src/model/model';
import { streamEvents } from '../../../test/support/scripted-anthropic';

const KEEP_ALIVE_MS = 10_000;
const toServerEvent = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

/** `seen` counts the reader's reviews and cost, and holds the error if the model could not be asked. */
export function forwardingTo(reader: Model) {
  const seen = { reviews: 0, costUsd: 0, error: undefined as Error | undefined };
  /** The model's replies as it gave them, with their own ids and thinking, by the id of each call as it was passed on. */
  const replies = new Map();

  function toMessage({ role, content }) {
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const call = parts.find(({ type }) => type === 'tool_use');
    if (call) return { role, blocks: replies.get(call.id).blocks };
    const blocks = parts.map((part) =>
      part.type === 'tool_result'
        ? {
            type: 'tool-result',
            callId: replies.get(part.tool_use_id).id,
            text: textIn(part.content),
            isError: part.is_error,
          }
        : { type: 'text', text: part.text },
    );
    return { role, blocks };
  }

  async function forward(body, signal: AbortSignal) {
    const tools = body.tools.map(({ name, description, input_schema }) => ({
      name,
      description,
      inputSchema: input_schema,
    }));
    const request = { system: textIn(body.system), tools, messages: body.messages.map(toMessage) };
    const { blocks, usage, cutOff } = await reader.reply(request, { signal, onDelta() {}, onRetry() {} });
    seen.costUsd += usage.costUsd;
    const calls = blocks.filter((block) => block.type === 'tool-call');
    if (calls.some(({ name }) => name === 'submit_review')) seen.reviews++;
    const text = textIn(blocks.filter(({ type }) => type === 'text'));
    const events = streamEvents(
      { text, tools: calls, stopReason: cutOff ? 'max_tokens' : undefined },
      body.model,
      replies.size,
    );
    const passedOn = events.filter((event) => event.content_block?.type === 'tool_use');
    passedOn.forEach((event, index) => replies.set(event.content_block.id, { id: calls[index].id, blocks }));
    return events;
  }

  async function step({ body }, response) {
    // The model may take longer over a whole reply than the tool waits for a sign of life.
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const keepAlive = setInterval(() => response.write(toServerEvent({ type: 'ping' })), KEEP_ALIVE_MS);
    const dropped = new AbortController();
    response.on('close', () => dropped.abort());
    const events = await forward(body, dropped.signal).catch((error) => {
      if (!dropped.signal.aborted) seen.error = error;
      return streamEvents({ text: 'No review.' });
    });
    clearInterval(keepAlive);
    response.end(events.map(toServerEvent).join(''));
  }

  return { step, seen };
}

const textIn = (content = ''): string =>
  typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');
