import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function repeat<T>(times: number, once: () => Promise<T>) {
  const results: T[] = [];
  while (results.length < times) results.push(await once());
  return results;
}

/** Wall time, and on Linux the peak resident memory of the process itself. */
export async function measure(program: string, words: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
  const started = performance.now();
  const child = spawn(program, words, { ...options, stdio: ['ignore', 'pipe', 'pipe'], timeout: 300_000 });
  let peakMb = 0;
  const sample = () =>
    fs.readFile(`/proc/${child.pid}/status`, 'utf8', (_, status) => {
      peakMb = Math.max(peakMb, Number(status?.match(/VmHWM:\s*(\d+)/)?.[1] ?? 0) / 1024);
    });
  const sampler = setInterval(sample, 20);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  clearInterval(sampler);
  return { ms: performance.now() - started, peakMb, stdout, stderr, code };
}

export const bytesSent = (requests) =>
  requests.reduce((sum, { body }) => sum + Buffer.byteLength(JSON.stringify(body)), 0);
