// A loopback stand-in for the Messages API. It answers from a script, so the real SDK can be driven offline.
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

export const useTool = (name: string, input: object, text?: string) => ({ text, tools: [{ name, input }] });
export const replace = (path: string, old_text: string, new_text: string) => ({ path, old_text, new_text });
export const propose = (summary: string, ...edits: object[]) => useTool('propose_patch', { summary, edits });

export const NO_OBJECTION = useTool('submit_review', { findings: [] });
const isReading = (body: object) => JSON.stringify(body).includes('You are the second reader');

/**
 * A step is `{ text?, tools?, usage?, stopReason? }`, or a function of the request and the raw response that returns
 * one, or nothing if it answered by itself. Steps are used in order and the last one repeats.
 * Each of `requests` has the parsed `body`, all of its `text`, and the text of its `latest` message.
 * The second reader has a script of its own, and its requests are in `readings`.
 */
export async function scriptAnthropic(steps, readerSteps = [NO_OBJECTION]) {
  const [requests, readings] = [[], []];
  const server = http.createServer(async (incoming, response) => {
    const body = await json(incoming);
    const request = { body, text: allText(body), latest: allText(body.messages.at(-1)), headers: incoming.headers };
    const [seen, script] = isReading(body) ? [readings, readerSteps] : [requests, steps];
    const serial = seen.push(request);
    const scripted = script[Math.min(serial, script.length) - 1] ?? { text: 'The script is empty.' };
    const step = typeof scripted === 'function' ? await scripted(request, response) : scripted;
    if (!step) return;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(streamEvents(step, body.model, serial).map(toServerEvent).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    readings,
    close: () => server.close().closeAllConnections(),
  };
}

const toServerEvent = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

export function streamEvents({ text, tools = [], usage, stopReason }, model = 'scripted', serial = 1) {
  const parts = tools.map(({ name, input }, index) => [
    { type: 'tool_use', id: `call_${serial}_${index}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ]);
  if (text)
    parts.unshift([
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ]);
  const used = { input_tokens: 1000, output_tokens: 100, ...usage };
  return [
    { type: 'message_start', message: { id: `m${serial}`, role: 'assistant', model, content: [], usage: used } },
    ...parts.flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: stopReason ?? (tools.length ? 'tool_use' : 'end_turn') },
      usage: { output_tokens: used.output_tokens },
    },
    { type: 'message_stop' },
  ];
}

function allText(value) {
  if (value === null || typeof value !== 'object') return typeof value === 'string' ? value : '';
  return Object.values(value).map(allText).filter(Boolean).join('\n');
}
