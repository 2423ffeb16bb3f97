import { BlockList, isIP } from 'node:net';
import type { Dispatcher } from 'undici';
import { UserError, messageOf } from '../events/errors';
import { causesOf, systemCode } from './causes';
import { PassingFault } from './retry';

const LOOPBACK = /^(localhost|.+\.localhost|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\]|0\.0\.0\.0|127(\.\d+){3})$/;
const REFUSED = /Proxy (?:response|Authentication Required) \((\d{3})\)/;

/** `direct`, sent through the proxy that `env` names. Node's own fetch ignores those variables; the editor's does not. */
export function withProxies(direct: typeof fetch, env: NodeJS.ProcessEnv): typeof fetch {
  const agents = new Map<string, Dispatcher>();
  return async (input, init) => {
    const proxy = proxyFor(new URL(input instanceof Request ? input.url : input), env);
    if (!proxy) return direct(input, init);
    const { ProxyAgent, fetch } = await import('undici');
    // Most proxies tunnel to port 443 alone, so plain HTTP is forwarded.
    if (!agents.has(proxy.href)) agents.set(proxy.href, new ProxyAgent({ uri: proxy.href, proxyTunnel: false }));
    // This fetch takes no Request of Node's own.
    const request = new Request(input, init);
    try {
      return await fetch(request.url, {
        method: request.method,
        headers: [...request.headers],
        body: request.body && (await request.arrayBuffer()),
        redirect: request.redirect,
        signal: init?.signal ?? request.signal,
        dispatcher: agents.get(proxy.href),
      });
    } catch (error) {
      throw explain(error, proxy, new URL(request.url));
    }
  };
}

/** The variables are read as curl reads them. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const variable = variableFor(url);
  const address = (env[variable.toLowerCase()] || env[variable])?.trim();
  const exceptions = (env.no_proxy || env.NO_PROXY || '').toLowerCase().split(/[\s,]+/);
  if (!address || LOOPBACK.test(url.hostname) || exceptions.some((entry) => entry && covers(entry, url)))
    return undefined;
  const whole = address.includes('://') ? address : `http://${address}`;
  if (/^https?:/i.test(whole) && URL.canParse(whole)) return new URL(whole);
  throw new UserError(`${variable} is not the address of an HTTP proxy. Give it as http://host:port, or unset it.`);
}

const variableFor = ({ protocol }: URL): string => (protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');

function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network)) {
    const [range, family] = [new BlockList(), isIP(network) === 6 ? 'ipv6' : 'ipv4'] as const;
    range.addSubnet(network, Math.min(Number(bits), family === 'ipv6' ? 128 : 32), family);
    return isIP(host) === isIP(network) && range.check(host, family);
  }
  const [, name = entry, onlyPort] = (isIP(entry) ? null : /^(.+):(\d+)$/.exec(entry)) ?? [];
  if (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false;
  return name === '*' || `.${host}`.endsWith(`.${name.replace(/^\*?\.|^\[|\]$/g, '')}`);
}

/** Names the proxy by its host alone, since its address may hold a password. */
function explain(error: unknown, proxy: URL, url: URL): unknown {
  const variable = variableFor(url);
  const status = REFUSED.exec(causesOf(error).map(messageOf).join())?.[1];
  const code = systemCode(error);
  if (status === '407')
    return new UserError(
      `The proxy ${proxy.host} wants a login. Put it in ${variable}: http://user:password@host:port.`,
    );
  const hints = { mostTries: 3, advice: `Check ${variable}, or add ${url.hostname} to NO_PROXY.` };
  if (status) return new PassingFault(`the proxy ${proxy.host} refused ${url.host} with status ${status}`, hints);
  if (code === 'ECONNREFUSED' || code === 'ENOTFOUND')
    return new PassingFault(`the proxy ${proxy.host} cannot be reached (${code})`, hints);
  return error;
}
