import { execFile } from 'node:child_process';
import fs from 'node:fs/promises';
import { promisify } from 'node:util';
import { codeOf } from '../events/errors';
import { sha256 } from '../workspace/hash';

export const UNKNOWN_START = 'unknown';

/** A word that tells a process from a later one with the same id. Null if it is not running. */
export async function processStart(pid: number): Promise<string | null> {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return null;
  }
  const start = await startTime(pid).catch(() => '');
  if (start === null) return null;
  return start ? sha256(Buffer.from(start)).slice(0, 12) : UNKNOWN_START;
}

/** Null for a zombie: a process that was killed, and that its parent has not yet waited for. */
async function startTime(pid: number): Promise<string | null> {
  if (process.platform === 'linux') {
    const stat = await fs.readFile(`/proc/${pid}/stat`, 'utf8');
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? null : (fields[18] ?? '');
  }
  const run = promisify(execFile);
  if (process.platform === 'win32') {
    const script = `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`;
    return (await run('powershell.exe', ['-NoProfile', '-Command', script], { windowsHide: true })).stdout.trim();
  }
  const { stdout } = await run('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', `${pid}`], { env: { TZ: 'UTC' } });
  const [state = '', ...start] = stdout.trim().split(/\s+/);
  return state.startsWith('Z') ? null : start.join(' ');
}
