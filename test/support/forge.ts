// A loopback stand-in for the few calls of GitHub's and GitLab's APIs that publishing makes. Any other gets a 404.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

export const FORGE_TOKEN = 'forge-token-for-tests';

export async function openForge() {
  const requests = [];
  const calls = [];
  const view = (request) => ({
    number: request.number,
    iid: request.number,
    html_url: `https://forge.example/${request.number}`,
    web_url: `https://forge.example/${request.number}`,
    draft: request.draft ?? request.title.startsWith('Draft:'),
    source_project_id: 7,
    target_project_id: 7,
  });
  const server = http.createServer(async (incoming, response) => {
    const { pathname, searchParams } = new URL(incoming.url, 'http://localhost');
    const body = JSON.parse((await text(incoming)) || '{}');
    const answer = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    calls.push(incoming.method);
    const token = incoming.headers['private-token'] ?? incoming.headers.authorization?.split(' ')[1];
    if (token !== FORGE_TOKEN) return answer(401, { message: 'Bad credentials' });
    const route = /^\/(?:repos\/team\/shop\/pulls|api\/v4\/projects\/7\/merge_requests)(?:\/(\d+))?$/.exec(pathname);
    if (!route) return answer(404, { message: 'Not Found' });
    if (route[1]) return answer(200, view(Object.assign(requests[route[1] - 1], body)));
    if (incoming.method === 'POST')
      return answer(201, view(requests[requests.push({ ...body, number: requests.length + 1 }) - 1]));
    const head = searchParams.get('source_branch') ?? searchParams.get('head').replace('team:', '');
    answer(200, requests.filter((request) => (request.head ?? request.source_branch) === head).map(view));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, calls };
}
