// The same fix by us and by each peer, in turns, so that a slow minute on the machine slows all of them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, openProject } from '../../test/support/cli';
import { NO_OBJECTION } from '../../test/support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, repair } from '../../test/support/shop';
import { chatCalls } from '../../test/unit/model/servers';
import { bytesSent, measure, median } from './measure';
import { RED_PROJECT, RUN, plainEnvironment } from './one-line-fix';
import { PEERS } from './peers';

const FILE = 'src/shipping.js';

const US = {
  name: 'Fix Until Green',
  words: [CLI, ...RUN],
  setUp: (_program, env) => env,
  script: () => [repair.tools],
};

const US_UNREAD = { ...US, name: `${US.name}, with --no-review`, words: [...US.words, '--no-review'] };

/** Our two results come first. A round before the first is left out, for what a tool does only once. */
export async function race({ replyMs, rounds }) {
  const entrants = [];
  for (const us of [US, US_UNREAD]) entrants.push(await enter(us, process.execPath, replyMs));
  for (const peer of PEERS) entrants.push(await enter(peer, install(peer), replyMs));
  for (let round = 0; round <= rounds; round++) for (const entrant of entrants) await entrant.fix();
  return entrants.map(({ name, samples: [, ...samples] }) => ({
    ...samples[0],
    name,
    ms: median(samples.map(({ ms }) => ms)),
  }));
}

function install(peer) {
  const folder = path.join(os.tmpdir(), 'fix-until-green-peers', peer.package.replace('/', '-'));
  const program = path.join(folder, 'node_modules/.bin', peer.program);
  if (!fs.existsSync(program)) execFileSync('npm', ['install', '--silent', '--prefix', folder, peer.package]);
  return program;
}

async function enter(tool, program: string, replyMs: number) {
  async function builder({ body }, response) {
    await sleep(replyMs);
    const turn = body.messages.filter(({ role }) => role === 'assistant').length;
    const tools = tool.script(path.join(project.root, FILE))[turn];
    if (body.tools?.[0]?.function) return void chatCalls(tools, { id: `call_${turn}` })(response);
    return tools ? { tools } : { text: 'Fixed.' };
  }
  const project = await openProject(RED_PROJECT, [builder], { reader: [() => sleep(replyMs, NO_OBJECTION)] });
  const env = tool.setUp(program, plainEnvironment(project));
  const samples = [];
  async function fix() {
    project.write({ [FILE]: SHIPPING });
    project.requests.length = project.readings.length = 0;
    const { ms, code, stdout, stderr } = await measure(program, tool.words, { cwd: project.root, env });
    assert.deepEqual([code, project.read(FILE)], [0, SHIPPING.replace(BUG, REPAIR)], stdout + stderr);
    const sent = [...project.requests, ...project.readings];
    samples.push({ ms, requests: sent.length, bytes: bytesSent(sent) });
  }
  return { name: tool.name, samples, fix };
}
