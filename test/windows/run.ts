// Runs the tests of this folder and the unit tests on the Windows build of Node: directly on Windows, elsewhere under
// Wine. Each argument picks the files whose path holds it. WINES says how many files run at once under Wine.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { PROJECT_ROOT, makeFolder } from '../support/folders';
import { Wine } from './wine';

/** Ignored by git and the linters, and two folders deep, as test/support is. */
const BUNDLES = '.vscode-test/windows';
const SKIPS = 'windows/skips.ts';
const WINES = Number(process.env.WINES ?? 2);
const bundleOf = (file: string) => `${BUNDLES}/${file.replaceAll('/', '-').replace(/ts$/, 'mjs')}`;

const wanted = process.argv.slice(2);
const files = fs
  .readdirSync(path.join(PROJECT_ROOT, 'test'), { recursive: true, encoding: 'utf8' })
  .map((file) => file.replaceAll('\\', '/'))
  // The panel's tests run in a browser.
  .filter((file) => /^(windows|unit\/(?!webview)).*\.test\.ts$/.test(file))
  .filter((file) => !wanted.length || wanted.some((part) => file.includes(part)))
  .sort()
  .reverse();
if (!files.length) throw new Error(`No test file matches ${wanted.join(' or ')}.`);

// tsx cannot do this as the tests load, since esbuild's Windows build is not installed here.
buildSync({
  entryPoints: [SKIPS, ...files].map((file) => ({ in: `test/${file}`, out: path.basename(bundleOf(file), '.mjs') })),
  absWorkingDir: PROJECT_ROOT,
  outdir: BUNDLES,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
});

const totals = { passing: 0, failing: 0, pending: 0 };
const skipped = new Map<string, number>();
const failedFiles: string[] = [];
// Exiting is what ends Wine's servers and removes their folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
await Promise.all((process.platform === 'win32' ? [direct] : files.slice(0, WINES).map(underWine)).map(work));
for (const [why, count] of skipped) console.log(`SKIPPED ${count}: ${why}`);
for (const file of failedFiles) console.log(`FAILED ${file}`);
console.log(`${totals.passing} passed, ${totals.failing} failed, ${totals.pending} skipped`);
process.exit(totals.failing ? 1 : 0);

async function work(node) {
  for (let file; (file = files.shift());) {
    const mocha = ['node_modules/mocha/bin/mocha.js', '--no-config', '--no-color', '--exit', '--timeout=300000'];
    const { code, output } = await node([...mocha, `--require=./${bundleOf(SKIPS)}`, bundleOf(file)]);
    console.log(`${file}\n${output.trimEnd()}\n`);
    const count = (word: string) => Number(new RegExp(`^ +(\\d+) ${word}`, 'm').exec(output)?.[1] ?? 0);
    totals.passing += count('passing');
    totals.pending += count('pending');
    // A file that could not even load has failed too.
    const failing = count('failing') || Number(code !== 0 || !/^ +\d+ passing/m.test(output));
    totals.failing += failing;
    if (failing) failedFiles.push(file);
    countSkips(output);
  }
}

/** A reason is printed before the tests that it skips, each of which Mocha then lists after a dash. */
function countSkips(output: string) {
  let why = 'no reason was given';
  for (const [, reason] of output.split(/^ +\d+ passing/m)[0].matchAll(/^ +(?:SKIPPED ".*": (.*)\.|- .*)\r?$/gm)) {
    if (reason) why = reason;
    else skipped.set(why, (skipped.get(why) ?? 0) + 1);
  }
}

function direct(words: string[]) {
  // One file for both streams keeps their order.
  const log = path.join(makeFolder(), 'log');
  const output = fs.openSync(log, 'w');
  // With CI set, a suite that needs a Unix tool would fail instead of being skipped.
  const env = { ...process.env, CI: undefined };
  const { status } = spawnSync(process.execPath, words, { cwd: PROJECT_ROOT, env, stdio: ['ignore', output, output] });
  fs.closeSync(output);
  return { code: status, output: fs.readFileSync(log, 'utf8') };
}

function underWine() {
  const wine = new Wine();
  return (words: string[]) => wine.node(words);
}
