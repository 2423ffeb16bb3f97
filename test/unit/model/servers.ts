// Loopback servers for the real SDKs to talk to, and a way to ask a model one thing.
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { loadSettings } from '../../../src/config/user-settings';
import { openModel } from '../../../src/model/open';
import { makeFolder } from '../../support/folders';

export const KEY = 'sk-test-0123456789';
const TOOL = { name: 'read_file', description: 'Reads a file.', inputSchema: { type: 'object' } };
export const user = (text: string) => ({ role: 'user', blocks: [{ type: 'text', text }] });

export const settingsWith = (layer) => loadSettings({ FIX_UNTIL_GREEN_HOME: makeFolder() }, layer);

/** Each handler answers one request to the model; the last repeats. `about` holds what its other paths answer. */
export async function serve(...handlers) {
  const requests = [];
  const about = {};
  const server = http.createServer(async (incoming, response) => {
    const told = about[incoming.url.split('?')[0]];
    if (told) return response.end(JSON.stringify(told()));
    if (incoming.method === 'GET') return response.writeHead(404).end();
    requests.push({ url: incoming.url, headers: incoming.headers, body: await json(incoming) });
    handlers[Math.min(requests.length, handlers.length) - 1](response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return { endpoint: `http://127.0.0.1:${server.address().port}`, requests, server, about };
}

const eventText = (events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('');

/** `ending` is `end`, `destroy`, or `hang` to leave the stream open. */
export const stream =
  (events, ending = 'end') =>
  (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(eventText(events), () => ending !== 'hang' && response[ending]());
  };

/** A Chat Completions reply that calls tools. An input that is a string is sent as it is, broken or not. */
export function chatCalls(tools, { id = 'call', usage = undefined } = {}) {
  const tool_calls = tools.map(({ name, input }, index) => ({
    index,
    id: `${id}_${index}`,
    type: 'function',
    function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
  }));
  return stream([
    { choices: [{ index: 0, delta: { role: 'assistant', tool_calls } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: 'tool_calls' }], usage },
  ]);
}

/** A Chat Completions reply of text alone. */
export const chatText = (content: string, usage = undefined) =>
  stream([{ choices: [{ index: 0, delta: { content }, finish_reason: 'stop' }], usage }]);

export const fail =
  (status, error, headers = { 'retry-after-ms': '1' }) =>
  (response) => {
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify({ type: 'error', error }));
  };

export async function modelOn(layer, key, ...handlers) {
  const { endpoint, requests, about } = await serve(...handlers);
  return { requests, about, ...asker(await openModel(await settingsWith({ ...layer, endpoint }), key)) };
}

export function asker(model) {
  const deltas = [];
  const retries = [];
  const warnings = [];
  const ask = (messages = [user('Fix it.')], io = {}) =>
    model.reply(
      { system: 'Be brief.', tools: [TOOL], messages },
      {
        signal: new AbortController().signal,
        onDelta: (kind, text) => deltas.push([kind, text]),
        onRetry: (retry) => retries.push(retry),
        onWarning: (text) => warnings.push(text),
        ...io,
      },
    );
  return { model, ask, deltas, retries, warnings };
}

export async function withVariables(variables, work) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const name of Object.keys(variables)) delete process.env[name];
    Object.assign(process.env, before);
  }
}
