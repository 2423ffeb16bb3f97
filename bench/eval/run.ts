// npm run eval -- [--no-model] [NAME…]: the built command line over real regressions. See docs/measurements.md.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { loadSettings } from '../../src/config/user-settings';
import { openRun } from '../../src/history/runs';
import { keyVariable } from '../../src/model/keys';
import { modelName, needsKey } from '../../src/model/open';
import { CLI, TEST_KEY } from '../../test/support/cli';
import { commitAll, makeFolder, writeFiles } from '../../test/support/folders';
import { scriptAnthropic, useTool } from '../../test/support/scripted-anthropic';
import { holdsHunk } from './held-lines';
import { type Regression, Releases } from './releases';

const MOST_BYTES = 60_000;
const GOAL = { share: 0.8, regressions: 100 };

const { values, positionals } = parseArgs({ options: { 'no-model': { type: 'boolean' } }, allowPositionals: true });
const labelOf = ({ name, to }: Regression) => `${name}@${to}`;
const regressions: Regression[] = JSON.parse(
  fs.readFileSync(path.join(import.meta.dirname, 'regressions.json'), 'utf8'),
).filter((regression) => !positionals.length || positionals.some((word) => labelOf(regression).includes(word)));
const settings = await loadSettings(process.env);
const hasModel = !needsKey(settings) || process.env[keyVariable(settings)];

if (!regressions.length) {
  console.error(`No regression is named like ${positionals.join(' or ')}. See bench/eval/regressions.json.`);
  process.exitCode = 2;
} else if (hasModel && !values['no-model']) await measureModel();
else await measureFirstRequests();

async function measureModel() {
  console.log(
    `Fixing ${regressions.length} regressions with ${modelName(settings)}. Each run has the default budget.\n`,
  );
  const rows = [];
  for (const regression of regressions) {
    const { root } = await layOut(regression);
    const { outcome, reason, runId, usage, findings } = await runCli(root, process.env);
    const events = runId ? (await openRun(root, process.env, runId)).events : [];
    const requests = events.filter((event) => event.type === 'model-requested').length;
    const tokens = usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
    rows.push({ outcome, requests, tokens, cost: usage.costUsd, findings: findings.length });
    const kinds = findings.map(({ kind, status }) => `${kind} (${status})`).join(', ') || 'no findings';
    console.log(
      `${labelOf(regression).padEnd(30)} ${outcome.padEnd(12)} ${requests} requests, ${tokens} tokens, $${usage.costUsd.toFixed(3)}, ${kinds}`,
    );
    if (outcome !== 'green') console.log(`  ${reason}`);
  }
  const total = (key: string) => rows.reduce((sum, row) => sum + row[key], 0);
  const errors = rows.filter((row) => row.outcome === 'error').length;
  console.log(`\nFixed ${rate(rows, (row) => row.outcome === 'green')}; ${errors} ended in an error.`);
  console.log(
    `In all: ${total('requests')} requests, ${total('tokens')} tokens, $${total('cost').toFixed(2)}, ${total('findings')} guard findings.`,
  );
  process.exitCode = errors ? 1 : 0;
}

async function measureFirstRequests() {
  console.log(`No model is used. Checking the first request for ${regressions.length} regressions.\n`);
  const rows = [];
  for (const regression of regressions) {
    const { root, releases } = await layOut(regression);
    const model = await scriptAnthropic([useTool('ask_human', { question: 'Only the first request is wanted.' })]);
    const { reason } = await runCli(root, {
      ...process.env,
      FIX_UNTIL_GREEN_HOME: makeFolder(),
      FIX_UNTIL_GREEN_PROVIDER: 'anthropic',
      FIX_UNTIL_GREEN_MODEL: undefined,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: TEST_KEY,
    });
    model.close();
    const [first] = model.requests;
    const bytes = Number(first?.headers['content-length'] ?? 0);
    const held = releases.hunks.map(
      (hunk) => bytes <= MOST_BYTES && holdsHunk(first?.text ?? '', hunk, releases.oldText(hunk.file)),
    );
    const missed = regression.needed.filter((index) => !held[index]).map((index) => releases.hunks[index]);
    rows.push({ ...regression, bytes, fix: !missed.length, release: held.every(Boolean) });
    const note = first ? missed.map(({ file, start }) => `${file}:${start}`).join(' ') : `no request: ${reason}`;
    console.log(
      `${missed.length ? 'MISS' : 'held'} ${labelOf(regression).padEnd(30)} ${String(bytes).padStart(6)} bytes  ${note}`,
    );
  }
  const groups = {
    All: rows,
    Newest: rows.filter((row) => !row.older),
    Older: rows.filter((row) => row.older),
    'Tuned on': rows.filter((row) => !row.heldOut),
    'Held out': rows.filter((row) => row.heldOut),
    JavaScript: rows.filter((row) => row.registry === 'npm'),
    Python: rows.filter((row) => row.registry === 'pypi'),
  };
  console.log(`\n${''.padEnd(12)}${'The fix'.padEnd(18)}Every change in the release`);
  for (const [name, group] of Object.entries(groups)) {
    if (group.length)
      console.log(name.padEnd(12) + rate(group, (row) => row.fix).padEnd(18) + rate(group, (row) => row.release));
  }
  const sizes = rows.map((row) => row.bytes).sort((a, b) => a - b);
  console.log(`\nFirst request: median ${sizes[sizes.length >> 1]} bytes, largest ${sizes.at(-1)}.`);
  const isEnough = positionals.length || rows.length >= GOAL.regressions;
  process.exitCode = isEnough && rows.filter((row) => row.fix).length >= rows.length * GOAL.share ? 0 : 1;
}

/** One commit, so that git's history cannot point at the fix. */
async function layOut(regression: Regression) {
  const releases = await Releases.fetch(regression);
  const root = makeFolder();
  // Some bugs are hangs.
  const timeoutSeconds = regression.registry === 'npm' ? 30 : 120;
  const check = { name: 'test', kind: 'test', timeoutSeconds, ...releases.layOut(root)(regression.tests) };
  writeFiles(root, { '.fix-until-green.json': JSON.stringify({ checks: [check] }) });
  return { root: commitAll(root), releases };
}

function runCli(cwd: string, env: NodeJS.ProcessEnv) {
  const words = [CLI, 'run', '--json', '--approve', 'auto', '--backend', 'local'];
  return json(spawn(process.execPath, words, { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] }).stdout);
}

function rate(rows, holds) {
  const count = rows.filter(holds).length;
  return `${count} of ${rows.length} (${Math.round((100 * count) / rows.length)}%)`;
}
