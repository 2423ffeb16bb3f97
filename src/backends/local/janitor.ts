import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Job } from './processes';

/** Each line of input lists the running jobs. The input ends when our process does, however it dies. */
const SCRIPT = `
while read -r line; do running=$line; done
[ -n "$running" ] || exit
for signal in TERM KILL; do
  for job in $running; do
    tag=\${job#*:}
    kill -s $signal -- "-\${job%:*}"
    if [ -d /proc/self ]
    then kill -s $signal $(grep -l "$tag" /proc/[0-9]*/environ | cut -d/ -f3)
    else kill -s $signal $(ps -xEww -o pid=,command= | awk -v tag="$tag" 'index($0, tag) { print $1 }')
    fi
  done
  [ $signal = KILL ] || sleep 1
done`;

const jobs = new Set<Job>();
let janitor: Socket | undefined;

/** Has the job killed if our process dies before the returned function is called. */
export function killIfWeDie(job: Job): () => void {
  jobs.add(job);
  report();
  return () => {
    jobs.delete(job);
    report();
  };
}

function report(): void {
  janitor ??= startJanitor();
  janitor.write(`${[...jobs].map(({ leader, tag }) => `${leader}:${tag}`).join(' ')}\n`);
}

function startJanitor(): Socket {
  const child = spawn('/bin/sh', ['-c', SCRIPT], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const forget = (): void => (janitor = undefined);
  child.on('error', forget).on('exit', forget).unref();
  return (child.stdin as Socket).on('error', forget).unref();
}
