// Proxies, certificates and clouds. Every address here, and every name that a proxy is asked for, leads to loopback.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import tls from 'node:tls';
import { gzipSync } from 'node:zlib';
import { assertOutcome, openProject } from '../support/cli';
import { makeFolder, readText, writeFiles } from '../support/folders';
import { requires } from '../support/requires';
import { streamEvents } from '../support/scripted-anthropic';
import { UNIT, configFile, repair, shop } from '../support/shop';
import { serve, stream } from '../unit/model/servers';

const portOf = async (server) => (
  await once(server.listen(0, '127.0.0.1').unref(), 'listening'),
  server.address().port
);
const join = (a, b) => [a.pipe(b), b.pipe(a)].forEach((socket) => socket.on('error', () => {}));
const NO_PROXIES = Object.fromEntries(
  ['http', 'https', 'no'].flatMap((it) => [[`${it}_proxy`], [`${it.toUpperCase()}_PROXY`]]),
);

async function shopWith(env, steps = []) {
  const files = { ...shop, ...configFile({ checks: [{ ...UNIT, command: `env; ${UNIT.command}` }] }) };
  const project = await openProject(files, steps, { env: { ...NO_PROXIES, ...env } });
  writeFiles(project.home, { 'config.json': '{ "review": false }' });
  return project;
}

describe('behind a proxy', () => {
  requires('openssl version');

  it('tunnels with its login, and names the variable for a certificate that is not trusted', async () => {
    const project = await shopWith({}, [repair]);
    const folder = makeFolder();
    const words =
      'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=a -addext subjectAltName=DNS:model.test';
    execFileSync('openssl', words.split(' '), { cwd: folder, stdio: 'ignore' });
    const modelPort = new URL(project.env.ANTHROPIC_BASE_URL).port;
    const identity = { key: readText(folder, 'key'), cert: readText(folder, 'cert') };
    const securePort = await portOf(
      tls.createServer(identity, (socket) => join(socket, net.connect(modelPort, '127.0.0.1'))),
    );
    const asked = [];
    const proxy = http.createServer().on('connect', ({ url, headers }, socket) => {
      asked.push(url);
      if (headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`)
        return socket.end('HTTP/1.1 407 Login\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      join(socket, net.connect(securePort, '127.0.0.1'));
    });
    const address = `127.0.0.1:${await portOf(proxy)}`;
    const runWith = (env) => (Object.assign(project.env, env), project.run());

    const refused = await runWith({ ANTHROPIC_BASE_URL: 'https://model.test', HTTPS_PROXY: `me:wrong@${address}` });
    assert.match(refused.reason, /^The proxy 127.0.0.1:\d+ wants a login/);
    const untrusted = await runWith({ HTTPS_PROXY: `http://me:p%40ss@${address}` });
    assert.match(untrusted.reason, /certificate of model.test is not trusted.*NODE_EXTRA_CA_CERTS/);
    assertOutcome(await runWith({ NODE_EXTRA_CA_CERTS: path.join(folder, 'cert') }), 'green');
    assert.deepEqual([...new Set(asked)], ['model.test:443']);
  });

  it('forwards plain HTTP, names a proxy that is down, and reaches loopback directly', async () => {
    const { endpoint, requests, server } = await serve(stream(streamEvents(repair)));
    const env = { ANTHROPIC_BASE_URL: 'http://model.test', http_proxy: endpoint };
    assertOutcome(await (await shopWith(env)).run(), 'green');
    assert.equal(requests[0].url, 'http://model.test/v1/messages');
    server.close().closeAllConnections();
    assert.match((await (await shopWith(env)).run()).reason, /the proxy 127.0.0.1:\d+ cannot be reached/);
    assertOutcome(await (await shopWith({ http_proxy: endpoint }, [repair])).run(), 'green');
  });
});

describe('Claude on a cloud', () => {
  // Neither SDK may look for credentials anywhere but in what a test gives it.
  const ALONE = {
    ...Object.fromEntries(
      Object.keys(process.env).flatMap((name) => (/^(AWS|GOOGLE|CLOUDSDK)_/.test(name) ? [[name]] : [])),
    ),
    AWS_EC2_METADATA_DISABLED: 'true',
    METADATA_SERVER_DETECTION: 'none',
  };
  const SECRET = 'cloud-secret-0123456789';
  const fixing = stream(streamEvents(repair));

  const number = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  // gzip's trailer starts with the CRC-32 of its content.
  const withChecksum = (bytes) => Buffer.concat([bytes, number(gzipSync(bytes).subarray(-8).readUInt32LE())]);
  /** AWS's binary event stream. */
  function bedrockFixing(response) {
    const header = ([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]);
    const headers = Buffer.concat(Object.entries({ ':message-type': 'event', ':event-type': 'chunk' }).map(header));
    response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
    for (const event of streamEvents(repair)) {
      const body = Buffer.from(JSON.stringify({ bytes: btoa(JSON.stringify(event)) }));
      const prelude = withChecksum(Buffer.concat([number(16 + headers.length + body.length), number(headers.length)]));
      response.write(withChecksum(Buffer.concat([prelude, headers, body])));
    }
    response.end();
  }

  /** Gives the request of a run that ended green, at the list price. */
  async function requestOf(provider, handler, variables, flags = () => []) {
    const { endpoint, requests } = await serve(handler);
    const env = { HOME: makeFolder(), ...ALONE, ...variables(endpoint) };
    const result = await (await shopWith(env)).run('--provider', provider, ...flags(endpoint));
    assertOutcome(result, 'green');
    assert.equal(result.usage.costUsd, 0.003);
    assert.doesNotMatch(JSON.stringify(requests), /sk-ant-test/);
    assert.ok(!JSON.stringify(requests[0].body).includes(SECRET));
    return requests[0];
  }

  it('is reached on Bedrock, with a signature or a key, which no other endpoint gets', async () => {
    const signIn = { AWS_ACCESS_KEY_ID: 'ID', AWS_SECRET_ACCESS_KEY: SECRET, AWS_REGION: 'eu-west-1' };
    const signed = await requestOf('bedrock', bedrockFixing, (url) => ({ ...signIn, ANTHROPIC_BEDROCK_BASE_URL: url }));
    assert.equal(signed.url, '/model/global.anthropic.claude-sonnet-5-6/invoke-with-response-stream');
    assert.match(signed.headers.authorization, /^AWS4-HMAC-SHA256 Credential=ID\/\d+\/eu-west-1\/bedrock\//);
    const key = { AWS_BEARER_TOKEN_BEDROCK: SECRET };
    const keyed = await requestOf('bedrock', bedrockFixing, (url) => ({ ...key, ANTHROPIC_BEDROCK_BASE_URL: url }));
    assert.deepEqual([keyed.headers.authorization, keyed.headers['x-api-key']], [`Bearer ${SECRET}`, undefined]);
    const other = await requestOf(
      'bedrock',
      bedrockFixing,
      () => ({ ...signIn, ...key }),
      (url) => ['--endpoint', url],
    );
    assert.equal(other.headers.authorization, undefined);
  });

  it("is reached on Vertex with the user's Google credentials, which no other endpoint gets", async () => {
    const tokens = http.createServer((_, response) =>
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ access_token: SECRET, expires_in: 900 })),
    );
    const folder = makeFolder({ subject: 'me' });
    const account = {
      type: 'external_account',
      audience: 'test',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: `http://127.0.0.1:${await portOf(tokens)}`,
      credential_source: { file: path.join(folder, 'subject') },
    };
    writeFiles(folder, { 'account.json': JSON.stringify(account) });
    const signIn = { GOOGLE_APPLICATION_CREDENTIALS: path.join(folder, 'account.json'), GOOGLE_CLOUD_PROJECT: 'shop' };
    const signed = await requestOf('vertex', fixing, (url) => ({ ...signIn, ANTHROPIC_VERTEX_BASE_URL: url }));
    assert.equal(
      signed.url,
      '/v1/projects/shop/locations/global/publishers/anthropic/models/claude-sonnet-5-6:streamRawPredict',
    );
    assert.equal(signed.headers.authorization, `Bearer ${SECRET}`);
    const ownKey = (url) => ({ ...signIn, [`FIX_UNTIL_GREEN_127_0_0_1_${new URL(url).port}_KEY`]: 'own' });
    assert.equal(
      (await requestOf('vertex', fixing, ownKey, (url) => ['--endpoint', url])).headers.authorization,
      'Bearer own',
    );
  });

  it('is reached on Foundry', async () => {
    const variables = (url) => ({ ANTHROPIC_FOUNDRY_API_KEY: SECRET, ANTHROPIC_FOUNDRY_BASE_URL: `${url}/anthropic` });
    const { url, headers } = await requestOf('foundry', fixing, variables);
    assert.deepEqual([url, headers['x-api-key']], ['/anthropic/v1/messages', SECRET]);
  });

  for (const [provider, advice] of Object.entries({ bedrock: /aws sso login/, vertex: /gcloud auth/ })) {
    it(`says how to sign in to ${provider}`, async () => {
      const { endpoint, requests } = await serve(fixing);
      const env = { HOME: makeFolder(), ...ALONE, [`ANTHROPIC_${provider.toUpperCase()}_BASE_URL`]: endpoint };
      assert.match((await (await shopWith(env)).run('--provider', provider)).reason, advice);
      assert.equal(requests.length, 0);
    });
  }
});
