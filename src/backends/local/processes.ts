import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

/** Inherited by all that a command starts, so it finds even a daemon that has left its group and its parent. */
export const JOB_VARIABLE = 'FIX_UNTIL_GREEN_JOB';

export interface Job {
  /** Leads the command's session and process group. */
  leader: number;
  /** Found in `JOB_VARIABLE`. */
  tag: string;
}

interface ProcessRow {
  pid: number;
  parent: number;
  inJob: boolean;
}

const GRACE_MS = 1500;
const GIVE_UP_MS = 5000;
const run = promisify(execFile);

/** Ends all that a job started, politely and then by force. The leader is left for the caller. */
export async function endProcesses(job: Job): Promise<void> {
  const started = Date.now();
  let known = new Set<number>();
  for (let pause = 5; Date.now() - started < GIVE_UP_MS; pause = Math.min(pause * 2, 100)) {
    const members = await membersOf(job, known);
    if (members.size === 0) return;
    for (const pid of members) {
      if (Date.now() - started > GRACE_MS) signal(pid, 'SIGKILL');
      else if (!known.has(pid)) signal(pid, 'SIGTERM');
    }
    known = members;
    await sleep(pause);
  }
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}

/** `known` keeps hold of those that were found through a parent that has since ended. */
async function membersOf(job: Job, known: ReadonlySet<number>): Promise<Set<number>> {
  const rows = process.platform === 'linux' ? rowsFromProc(job) : await rowsFromPs(job);
  const members = new Set(rows.filter((row) => row.inJob || known.has(row.pid)).map((row) => row.pid));
  for (const pid of members) for (const row of rows) if (row.parent === pid) members.add(row.pid);
  members.delete(job.leader);
  return members;
}

function rowsFromProc({ leader, tag }: Job): ProcessRow[] {
  const earliest = Number(statOf(String(leader))[19] ?? statOf('self')[19]);
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const stat = statOf(pid);
      const [state, parent, , session] = stat;
      if (!parent || state === 'Z' || Number(stat[19]) < earliest) return [];
      const inJob = Number(session) === leader || readProc(pid, 'environ').includes(tag);
      return [{ pid: Number(pid), parent: Number(parent), inJob }];
    });
}

/** The fields after the program's name, which may hold anything. The twentieth is the start time. */
function statOf(pid: string): string[] {
  const stat = readProc(pid, 'stat');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

async function rowsFromPs({ leader, tag }: Job): Promise<ProcessRow[]> {
  const { stdout } = await run('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,pgid=,state=,command='], { maxBuffer: 2 ** 27 });
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith('Z')) return [];
    return [{ pid: Number(pid), parent: Number(parent), inJob: Number(group) === leader || line.includes(tag) }];
  });
}
