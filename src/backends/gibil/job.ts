import { StringDecoder } from 'node:string_decoder';
import { DEPENDENCIES } from '../../ecosystems/dependencies';
import { SCRATCH_VARIABLE } from '../../ecosystems/shared/scratch';
import type { Command, CommandIo, CommandResult, CommandTerminal } from '../backend';
import { extendTail, missingFolder, resultOfExit } from '../exit-status';
import { JOB_VARIABLE } from '../local/processes';
import { LostMachineError, newTag, sh, type Remote } from './remote';

const LOG_BYTES_PER_POLL = 2 ** 21;
/** A poll waits for up to a second. */
const POLLS_TO_START = 60;

const binFolders = (where: 'inProject' | 'onMachine'): string[] =>
  DEPENDENCIES.flatMap(({ programFolders }) => programFolders?.[where] ?? []);

/** Toolchains install where a shell without a login may not look. */
export const pathSetting = (root: string): string =>
  `export PATH=${[...binFolders('inProject').map((it) => `${sh(root)}/${it}`), '"$PATH"', ...binFolders('onMachine')].join(':')}`;

/** Ends all that the command started. Its argument, if it is the first given, becomes the job's result. */
const stopScript = (tag: string): string => `
[ -z "$1" ] || [ -e code ] || (set -C; echo "$1" >reason) 2>/dev/null
members() {
  grep -ls ${tag} /proc/[0-9]*/environ | cut -d/ -f3
  [ ! -s session ] || ps -o pid=,stat= -s "$(cat session)" | awk '$2 !~ /Z/ { print $1 }'
}
for round in $(seq 40); do
  left=$(members); [ -n "$left" ] || break
  if [ $round = 1 ]; then kill -TERM $left; elif [ $round -gt 15 ]; then kill -KILL $left; fi 2>/dev/null
  sleep 0.1
done`;

/** `script` gives the command a terminal. The deadline is kept here, so that it holds even if we are gone. */
const superviseScript = (timeoutMs: number): string => `
mkdir started || exit
echo $$ >supervisor; mkfifo keyboard
setsid sh -c 'sleep ${timeoutMs / 1000}; sh stop timed-out' & deadline=$!
[ -e reason ] || SHELL=/bin/sh script -qfc 'exec sh command' /dev/null <>keyboard >>log 2>&1
kill -KILL $deadline -$deadline; sh stop
{ cat reason || cat code || echo killed; } >result.part; mv result.part result`;

function commandScript(command: Command, root: string, tag: string): string {
  const { PATH, ...others } = command.env;
  const variables = Object.entries({ ...others, [JOB_VARIABLE]: tag }).map(([name, value]) => sh(`${name}=${value}`));
  const scratch = command.env[SCRATCH_VARIABLE];
  return `
job=$PWD; trap : INT QUIT TERM
echo $$ >session; stty cols 160 rows 40; tty >terminal
[ ! -e reason ] || exit
cd ${sh(`${root}/${command.cwd}`)} 2>/dev/null || { echo no-folder >"$job/reason"; exit; }
${pathSetting(root)}
${scratch ? `mkdir -p ${sh(scratch)}` : ''}
${PATH === undefined ? '' : `PATH=${sh(PATH)}:$PATH`}
env --default-signal -- ${variables.join(' ')} sh -c ${sh(command.line)} sh
echo $? >"$job/code"`;
}

/** The state is read before the log, so a result is never seen ahead of the output that led to it. */
const pollScript = (offset: number): string => `
for round in $(seq 20); do [ -e result ] || [ "$(wc -c <log)" -gt ${offset} ] && break; sleep 0.05; done
if [ ! -s supervisor ]; then echo waiting
elif [ ! -e result ] && kill -0 "$(cat supervisor)" 2>/dev/null; then echo running
else cat result || echo lost
fi
tail -c +${offset + 1} log | head -c ${LOG_BYTES_PER_POLL}`;

/** Runs a command as a background job in `root` on the VM. Only a result that the job itself wrote can pass. */
export async function runJob(remote: Remote, root: string, command: Command, io: CommandIo): Promise<CommandResult> {
  if (io.signal.aborted) return { status: 'cancelled', exitCode: null };
  const tag = newTag();
  // Not named by the tag, or $PWD would mark the job's own supervisor for killing.
  const folder = sh(`${remote.scratch}/job-${newTag()}`);
  const inJob: InJob = (script, input) => remote.script(`cd ${folder} || exit\n${script}`, input);
  await remote.script(
    `mkdir -p ${folder} && cd ${folder} && cat >command && touch log &&
    printf %s ${sh(stopScript(tag))} >stop && printf %s ${sh(superviseScript(command.timeoutMs))} >supervise`,
    Buffer.from(commandScript(command, root, tag)),
  );
  await remote.start(`cd ${folder} && setsid -w sh supervise </dev/null >/dev/null 2>&1`);
  const keyboard = terminalOf(inJob);
  io.onTerminal?.(keyboard);
  const { state, tail } = await follow(inJob, io).finally(() => keyboard.close());
  if (state === 'lost') throw new LostMachineError(`The VM ${remote.name} lost the job that ran the command.`);
  await remote.script(`rm -rf ${folder}`);
  if (state === 'no-folder') return missingFolder(command.cwd, io);
  if (state === 'cancelled' || state === 'timed-out') return { status: state, exitCode: null };
  return /^\d+$/.test(state) ? resultOfExit(Number(state), tail) : { status: 'killed', exitCode: null };
}

type InJob = (script: string, input?: Uint8Array) => Promise<Buffer>;

async function follow(inJob: InJob, io: CommandIo): Promise<{ state: string; tail: string }> {
  const decoder = new StringDecoder();
  let tail = '';
  for (let offset = 0, polls = 0; ; polls++) {
    const isStopped = io.signal.aborted;
    const reply = await inJob((isStopped ? 'sh stop cancelled\n' : '') + pollScript(offset));
    const log = reply.subarray(reply.indexOf('\n') + 1);
    const state = reply.toString('utf8', 0, reply.indexOf('\n'));
    const text = decoder.write(log);
    offset += log.length;
    tail = extendTail(tail, text);
    if (text) io.onOutput(text);
    if (isStopped) return { state: 'cancelled', tail };
    if (state === 'waiting' && polls > POLLS_TO_START) return { state: 'lost', tail };
    if (state !== 'waiting' && state !== 'running' && log.length < LOG_BYTES_PER_POLL) return { state, tail };
  }
}

/** Keys go up in order. One that cannot is dropped: the poll is what notices a lost VM. */
function terminalOf(inJob: InJob): CommandTerminal & { close(): void } {
  let queue: Promise<unknown> = Promise.resolve();
  let isOpen = true;
  const send = (script: string, input?: Uint8Array): void => {
    const whenReady = `for round in $(seq 100); do [ -s terminal ] && break; sleep 0.1; done; ${script}`;
    queue = queue.then(() => (isOpen ? inJob(whenReady, input) : undefined)).catch(() => undefined);
  };
  return {
    write: (data) => send('cat 1<>keyboard', Buffer.from(data)),
    resize: (columns, rows) => send(`stty -F "$(cat terminal)" cols ${columns} rows ${rows}`),
    close: () => (isOpen = false),
  };
}
