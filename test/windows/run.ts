// Runs the tests of this folder and the unit tests on the Windows build of Node: directly on Windows, elsewhere under
// Wine. Each argument picks the files whose path holds it.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { PROJECT_ROOT } from '../support/folders';
import { Wine } from './wine';

/** Two folders deep, as test/support is. */
const BUNDLES = 'node_modules/.windows-tests';
const SKIPS = 'windows/posix-only.ts';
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
await Promise.all((process.platform === 'win32' ? [direct] : [underWine(), underWine()]).map(work));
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
    totals.failing += count('failing') || Number(code !== 0);
  }
}

function direct(words: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { cwd: PROJECT_ROOT, encoding: 'utf8' });
  return { code: status, output: stdout + stderr };
}

function underWine() {
  const wine = new Wine();
  return (words: string[]) => wine.node(words);
}
