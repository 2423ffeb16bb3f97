// The stand-in's `gibil` executable: node gibil-program.mjs STATE_FOLDER VERB ...
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cloud } from './gibil-cloud.mjs';

const [folder, verb, ...words] = process.argv.slice(2);
const cloud = new Cloud(folder);
const { shape = 1, bash = 'full', errors = 'json', tools = 13, failing = [], addsNewline } = cloud.options;
const ip = '192.0.2.7';
/** gibil documents no limits. These are about what a shell argument and an agent's tool result can hold. */
const LARGEST_REQUEST = 100_000;
const LARGEST_OUTPUT = 30_000;

const record = (call) => fs.appendFileSync(path.join(folder, 'calls.jsonl'), `${JSON.stringify(call)}\n`);
const flag = (name) => (words.includes(name) ? words[words.indexOf(name) + 1] : undefined);

function isSabotaged(how, tool) {
  const order = path.join(folder, `${how}-${tool}`);
  return fs.existsSync(order) && (fs.rmSync(order), true);
}

function describe(name) {
  const minutes = cloud.minutesLeft(name);
  const creating = verb === 'create';
  if (shape === 1) return { name, ip, server_id: 7, status: creating ? 'ready' : 'running', ttl: minutes };
  if (!creating) return { name, ip, status: 'running', ttl_remaining_minutes: minutes };
  return {
    name,
    ip,
    ttl_minutes: minutes,
    ...(shape === 2 ? { ssh_command: `ssh root@${ip}` } : { status: 'running' }),
  };
}

function runVerb() {
  if (verb === 'init' || words.includes('--all')) throw new Error('Fix Until Green must never run this');
  if (verb === 'create') cloud.create({ name: flag('--name'), ttl: flag('--ttl') ?? 60, repo: flag('--repo') });
  if (failing.includes(verb) || isSabotaged('fail', verb)) throw new Error('The provider refused the request');
  if (verb === 'create') return describe(flag('--name'));
  if (verb === 'list') return cloud.names().map(describe);
  if (verb === 'extend') return cloud.extend(words[0], Number(words[1]));
  if (verb !== 'destroy') throw new Error(`Unknown command '${verb}'`);
  cloud.destroy(words[0]);
  return shape === 3 ? undefined : { name: words[0], status: 'destroyed' };
}

const TOOLS = {
  async vm_bash({ server, command, working_dir = '/root/project', timeout_ms = 30_000, background }) {
    cloud.folderOf(server);
    const running = cloud.shell(server, command, { cwd: working_dir, timeout: background ? undefined : timeout_ms });
    if (background) {
      running.catch(() => {});
      return JSON.stringify({ job_id: 'j-1', status: shape === 1 ? 'running' : undefined });
    }
    const result = await running;
    const stdout = result.stdout.slice(0, LARGEST_OUTPUT);
    if (bash === 'text') return `${stdout}${result.stderr}\n[exit ${result.exit_code}]`;
    return JSON.stringify({ ...result, stdout, stderr: bash === 'full' ? result.stderr : undefined }, null, 2);
  },
  vm_write({ server, path: file, content }) {
    const written = isSabotaged('corrupt', 'vm_write') ? content.toUpperCase() : content;
    fs.writeFileSync(path.join(cloud.folderOf(server), file), written + (addsNewline ? '\n' : ''));
    return `Wrote ${file}`;
  },
};

function listTools() {
  const newer = (...inputs) => (tools === 5 ? [] : inputs);
  const inputs = {
    vm_bash: ['command', 'working_dir', 'timeout_ms', ...newer('server', 'background')],
    vm_write: ['path', 'content', ...newer('server')],
  };
  return Object.entries(inputs).map(([name, keys]) => ({
    name,
    inputSchema: { type: 'object', properties: Object.fromEntries(keys.map((key) => [key, {}])) },
  }));
}

async function answer({ method, params }) {
  if (method === 'tools/list') return { tools: listTools() };
  if (method === 'initialize') {
    const { protocolVersion } = params;
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'gibil', version: '0.3.3' } };
  }
  record({ verb: params.name, input: params.arguments });
  try {
    if (JSON.stringify(params).length > LARGEST_REQUEST) throw new Error('Argument list too long');
    const text = await TOOLS[params.name](params.arguments);
    if (isSabotaged('crash', params.name)) process.exit(1);
    return { content: [{ type: 'text', text }] };
  } catch (error) {
    if (errors === 'json') return { content: [{ type: 'text', text: error.message }], isError: true };
    return { content: [{ type: 'text', text: JSON.stringify({ error: error.message, exit_code: 1 }) }] };
  }
}

record({ verb, words, projectFile: fs.existsSync('.gibil.yml'), variables: Object.keys(process.env) });
if (verb === 'mcp') {
  for await (const line of readline.createInterface(process.stdin)) {
    const { id, ...request } = JSON.parse(line);
    if (id === undefined) continue;
    answer(request).then((result) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`));
  }
  process.exit();
}
// The run that asked may be gone by the time of the answer.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
while (fs.existsSync(path.join(folder, `hold-${verb}`))) await sleep(50);
try {
  console.error('Working...');
  console.log(JSON.stringify(runVerb()) ?? '');
} catch ({ message }) {
  if (errors === 'stderr') console.error(message);
  else console.log(JSON.stringify({ error: message, exit_code: errors === 'json' ? 1 : undefined }));
  process.exitCode = errors === 'no-exit-code' ? 0 : 1;
}
