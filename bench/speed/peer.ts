// The same fix by Claude Code, with a script that takes the shortest way its tools allow: look, edit and test, report.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openProject } from '../../test/support/cli';
import { BUG, REPAIR, SHIPPING } from '../../test/support/shop';
import { bytesSent, measure, median, repeat } from './measure';
import { RED_PROJECT, plainEnvironment } from './one-line-fix';

export const PEER_VERSION = '2.1.358';

function install() {
  const folder = path.join(os.tmpdir(), `fix-until-green-peer-${PEER_VERSION}`);
  const program = path.join(folder, 'node_modules/.bin/claude');
  if (!fs.existsSync(program))
    execFileSync('npm', ['install', '--silent', '--prefix', folder, `@anthropic-ai/claude-code@${PEER_VERSION}`]);
  return program;
}

export async function peerFix({ flags, replyMs, runs }) {
  const program = install();
  const samples = await repeat(runs, async () => {
    const runTests = { name: 'Bash', input: { command: 'npm test' } };
    const reply = ({ body }) => {
      const file_path = path.join(project.root, 'src/shipping.js');
      const script = [
        { tools: [runTests, { name: 'Read', input: { file_path } }] },
        { tools: [{ name: 'Edit', input: { file_path, old_string: BUG, new_string: REPAIR } }, runTests] },
      ];
      const turn = body.messages.filter(({ role }) => role === 'assistant').length;
      return sleep(replyMs, (body.tools?.length && script[turn]) || { text: 'Fixed.' });
    };
    const project = await openProject(RED_PROJECT, [reply]);
    const words = ['-p', 'Fix the failing test.', ...flags, '--allowedTools', 'Bash(npm test),Read,Edit'];
    const run = await measure(program, words, { cwd: project.root, env: plainEnvironment(project) });
    assert.equal(project.read('src/shipping.js'), SHIPPING.replace(BUG, REPAIR), run.stdout + run.stderr);
    return { ms: run.ms, requests: project.requests.length, bytes: bytesSent(project.requests) };
  });
  return { ...samples[0], ms: median(samples.map(({ ms }) => ms)) };
}
