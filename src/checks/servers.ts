// Whether a check failed for want of a server.
import { connect } from 'node:net';
import { KNOWN_SERVERS, type Servers } from '../config/servers';

const REFUSED =
  /ECONNREFUSED|connection ?refused|Connection to \S+ refused|Can't (?:connect to|reach)|(?:could not|couldn't|cannot|failed to|unable to) connect|network-related/i;
const TIMES_OUT = /\btime(?:d ?out|out\b.*\bexceeded)|Exceeded timeout|TimeoutError|deadline exceeded/i;
const PORT = /(?<=[\w\]]:|port[ =]|PGSQL\.|:`)(?<!\.[a-z]{1,4}:)\d{2,5}\b/g;
const PATIENCE_MS = 1000;

/** The lines that tell of a refusal, and are not the code that would. */
const refusalsIn = (text: string): string[] =>
  text.split('\n').filter((line) => REFUSED.test(line) && !/\b(?:throw|raise|new)\b/.test(line));

const portsIn = (lines: readonly string[]): number[] => (lines.join('\n').match(PORT) ?? []).map(Number);

/** Any other port may be that of a server which the code under test failed to start. */
export function knownServerDown(text: string): string | undefined {
  const ports = portsIn(refusalsIn(text));
  const server = KNOWN_SERVERS.find(({ port }) => ports.includes(port));
  return server && `Nothing answers on port ${server.port}, where the tests expect ${server.name}. Start it`;
}

/** One refusal is enough where CI starts that server, as the other failures are mostly in its wake. */
export async function serverOfCiDown(text: string, { ports, advice }: Servers): Promise<string | undefined> {
  const refusals = refusalsIn(text);
  const named = portsIn(refusals);
  // Some drivers do not say where they tried, and others try for ever.
  const isVague = refusals.length > 0 || TIMES_OUT.test(text);
  const suspects = named.length ? ports.filter((port) => named.includes(port)) : isVague ? ports : [];
  const answering = await Promise.all(suspects.map(answers));
  const closed = suspects.filter((_, index) => !answering[index]);
  if (!closed.length || (!named.length && closed.length < ports.length)) return undefined;
  return `Nothing answers on port ${closed[0]}, where the tests expect a server. ${advice}`;
}

function answers(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host: 'localhost', port, timeout: PATIENCE_MS });
    const end = (isOpen: boolean) => (): void => {
      socket.destroy();
      resolve(isOpen);
    };
    socket.once('connect', end(true)).once('timeout', end(true)).once('error', end(false));
  });
}
