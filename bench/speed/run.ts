// npm run bench [-- fix large huge peer editor]. Exits 1 if a goal is missed.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { openEditor, runInExtensionHost } from '../../test/support/editor';
import { PROJECT_ROOT, makeFolder, readText } from '../../test/support/folders';
import { median, repeat } from './measure';
import { RED_PROJECT, oneLineFix } from './one-line-fix';
import { race } from './race';

const REPLY_MS = 2000;
const ROUNDS = 7;

function report(name: string, value: number, { atMost = Infinity, atLeast = -Infinity } = {}) {
  const goal = atMost < Infinity ? `at most ${atMost}` : atLeast > -Infinity ? `at least ${atLeast}` : '';
  const met = value <= atMost && value >= atLeast;
  if (!met) process.exitCode = 1;
  console.log(`  ${name.padEnd(46)}${String(Number(value.toFixed(2))).padStart(10)}  ${goal}${met ? '' : '  MISSED'}`);
}

async function reportFix(extraFiles: number, runs: number, goals) {
  console.log(`A one-line fix beside ${extraFiles.toLocaleString('en')} other files (median of ${runs})`);
  const fix = await oneLineFix({ extraFiles, runs });
  report('requests, the second reader included', fix.requests, { atMost: 2 });
  report('bytes sent', fix.bytes, { atMost: goals.bytes });
  report('time / three bare test runs', fix.ratio, { atMost: goals.ratio });
  report('ms beyond those runs', Math.round(fix.ownMs));
  report('ms for git to list the files once', Math.round(fix.listingMs));
  report('peak MB', Math.round(fix.peakMb), { atMost: goals.peakMb });
  return fix;
}

async function activationMs() {
  const editor = await openEditor({ folder: makeFolder(RED_PROJECT) });
  try {
    await editor.command('Developer: Show Running Extensions');
    const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Fix Until Green' });
    return Number((await row.getByText(/Activation: \d+/).innerText()).match(/\d+/)[0]);
  } finally {
    await editor.close();
  }
}

let large;
const parts = {
  fix: () => reportFix(0, 7, { bytes: 14_000, ratio: 1.8, peakMb: 140 }),
  large: async () => (large = await reportFix(50_000, 3, { bytes: 16_000, ratio: 3.5, peakMb: 180 })),
  async huge() {
    const huge = await reportFix(500_000, 3, { bytes: 16_000 });
    if (large)
      report(
        "growth of our time / growth of the listing's",
        huge.ownMs / large.ownMs / (huge.listingMs / large.listingMs),
        { atMost: 1 },
      );
  },
  async peer() {
    console.log(`The same fix with ${REPLY_MS / 1000} s a reply (median of ${ROUNDS})`);
    const [ours, unread, ...peers] = await race({ replyMs: REPLY_MS, rounds: ROUNDS });
    for (const result of [ours, unread, ...peers])
      for (const key of ['ms', 'requests', 'bytes']) report(`${result.name}: ${key}`, Math.round(result[key]));
    const fastest = Math.min(...peers.map(({ ms }) => ms));
    report("the fastest peer's time / ours", fastest / ours.ms, { atLeast: 1.3 });
    report('the same, with --no-review', fastest / unread.ms, { atLeast: 1.8 });
  },
  async editor() {
    console.log('The extension');
    const { name, version } = JSON.parse(readText(PROJECT_ROOT, 'package.json'));
    report('.vsix, MB', fs.statSync(path.join(PROJECT_ROOT, `${name}-${version}.vsix`)).size / 1e6, { atMost: 6 });
    const times = await repeat(3, async () => {
      const ACTIVATION_FILE = path.join(makeFolder(), 'ms');
      const suite = path.join(import.meta.dirname, 'activation-suite.cjs');
      await runInExtensionHost({ folder: makeFolder(RED_PROJECT), suite, env: { ACTIVATION_FILE } });
      return Number(fs.readFileSync(ACTIVATION_FILE, 'utf8'));
    });
    report("activation, by the editor's own clock, ms", await activationMs());
    report('loading the rest at first use, ms (median of 3)', Math.round(median(times)));
  },
};

console.log(
  `Node ${process.version}, ${os.type()} ${os.arch()}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`,
);
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}"; choose among ${Object.keys(parts).join(', ')}.`);
for (const [name, part] of Object.entries(parts)) if (!asked.length || asked.includes(name)) await part();
