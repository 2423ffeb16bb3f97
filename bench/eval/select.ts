// tsx bench/eval/select.ts [--older] [PACKAGE…]: rewrites regressions.json, or these packages' part of it. With --older,
// only the older regressions. It runs the packages' tests, never the ranking.
//
// A patch release is a regression if, against the release before it, it changes at most 200 lines of source, adds or
// removes no source file, and changes a test file that fails on the older source and passes on the newer within 30
// seconds, under tape, node:test or pytest. Of each package's ten newest patch releases, the first three regressions
// are kept. Of a large package's 20 newest, up to four older ones are kept too. A release that pip can no longer unpack
// is passed over.
//
// A release changes more than its fix, so the fix is the hunks that are left after dropping all that the failing tests
// pass without. The eval counts one missing line of it as a miss; for an insertion, a line beside it must be sent.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { makeFolder } from '../../test/support/folders';
import type { Registry } from '../support/packages';
import { type Regression, type ReleasePair, Releases, run } from './releases';

// Well-known packages that publish their tests.
const TUNED_ON: Record<Registry, string> = {
  npm: 'qs object-inspect minimist traverse shell-quote find-my-way fast-uri fast-json-stringify fastify',
  pypi: 'click sqlparse cachetools mistune markdown tomlkit parso bottle jinja2',
};
/** The ranking was not tuned on these. Move a package to the list above before studying its misses. */
const HELD_OUT: Record<Registry, string> = {
  npm: 'light-my-request avvio sonic-boom thread-stream',
  pypi: 'pyjwt jsonpath-ng pathspec mako graphql-core h2 pycodestyle pygments wtforms tabulate python-slugify voluptuous tinydb peewee rich',
};
/** Large enough to fill a request, which makes them harder. Older releases of these are taken too. */
const LARGE = 'click sqlparse tomlkit bottle markdown jinja2 parso mistune mako'.split(' ');
const NEWEST = { tried: 10, kept: 3 };
const OLDER = { tried: 20, kept: 4 };
const MOST_CHANGED_LINES = 200;
const TEST_SECONDS = 30;
const LIST = path.join(import.meta.dirname, 'regressions.json');

const { values, positionals: named } = parseArgs({ options: { older: { type: 'boolean' } }, allowPositionals: true });
const isWanted = (name: string) => (!named.length || named.includes(name)) && (!values.older || LARGE.includes(name));
const chosen: Regression[] = JSON.parse(fs.readFileSync(LIST, 'utf8')).filter(
  ({ name, older }) => !isWanted(name) || (values.older && !older),
);
for (const registry of ['npm', 'pypi'] as const) {
  const heldOut = HELD_OUT[registry].split(' ');
  for (const name of [...TUNED_ON[registry].split(' '), ...heldOut].filter(isWanted)) {
    const pairs = newestPairs(registry, name);
    const marks = { heldOut: heldOut.includes(name) };
    if (!values.older) await keep(pairs.slice(0, NEWEST.tried), NEWEST.kept, marks);
    if (!LARGE.includes(name)) continue;
    const oldest = pairs.findLastIndex(({ to }) => chosen.some((kept) => kept.name === name && kept.to === to));
    await keep(pairs.slice(oldest + 1, OLDER.tried), OLDER.kept, { ...marks, older: true });
  }
}

async function keep(pairs: ReleasePair[], most: number, marks: Pick<Regression, 'heldOut' | 'older'>) {
  let kept = 0;
  for (const pair of pairs) {
    const verdict = await examine(pair).catch((error) => `could not be set up: ${error.message.split('\n')[0]}`);
    console.log(`${pair.name} ${pair.from} → ${pair.to}: ${typeof verdict === 'string' ? verdict : 'kept'}`);
    if (typeof verdict === 'string') continue;
    chosen.push({ ...pair, ...marks, ...verdict });
    fs.writeFileSync(LIST, `${JSON.stringify(chosen, null, 2)}\n`);
    if (++kept === most) break;
  }
}

/** Each release with the one before it, where only the last number of the version differs. */
function newestPairs(registry: Registry, name: string): ReleasePair[] {
  const listed: string[] =
    registry === 'npm'
      ? JSON.parse(run('.', 'npm', 'view', name, 'versions', '--json'))
      : /Available versions: (.*)/.exec(run('.', 'python3', '-m', 'pip', 'index', 'versions', name))[1].split(', ');
  const versions = listed
    .filter((version) => /^\d+\.\d+(\.\d+)?$/.test(version))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const series = (version = '') => version.split('.', 2).join('.');
  return versions
    .map((to, index) => ({ registry, name, from: versions[index + 1], to }))
    .filter(({ from, to }) => series(from) === series(to));
}

/** Gives the reason if the pair is no regression by the rule. */
async function examine(pair: ReleasePair) {
  const releases = await Releases.fetch(pair);
  const { hunks, changedTests } = releases;
  if (!hunks.length || !changedTests.length) return 'does not change both source and tests';
  if (releases.addsOrRemovesSource) return 'adds or removes a source file';
  if (hunks.reduce((sum, { count, added }) => sum + count + added.length, 0) > MOST_CHANGED_LINES)
    return 'changes too much';

  const folder = makeFolder();
  const checkFor = releases.layOut(folder);
  let timeout = TEST_SECONDS * 1000;
  const runTests = (tests: string[], applied: number[], pytestOptions = '-x') => {
    releases.writeSource(folder, applied);
    const { command, env } = checkFor(tests);
    const [program, ...words] = command.split(' ');
    const fullEnv = { ...process.env, ...env, PYTEST_ADDOPTS: pytestOptions };
    return spawnSync(program, words, { cwd: folder, env: fullEnv, timeout, stdio: 'ignore' }).status;
  };
  const all = hunks.map((_, index) => index);
  const tests = changedTests.filter((test) => runTests([test], []) && runTests([test], all) === 0);
  const started = Date.now();
  if (!tests.length || runTests(tests, all) !== 0) return 'has no test file that the new source turns green';
  // Without a hunk that they need, some tests hang.
  timeout = Math.min(timeout, 3 * (Date.now() - started) + 2000);
  if (pair.registry === 'npm') {
    return { tests, needed: withoutNeedless(all, (some) => tests.every((test) => runTests([test], some) === 0)) };
  }

  // pytest can run just the tests that failed, from a record that each run overwrites.
  const record = path.join(folder, '.pytest_cache/v/cache/lastfailed');
  runTests(tests, [], '--tb=no --cache-clear');
  if (!fs.existsSync(record)) return 'has failing tests that take too long';
  const failed = fs.readFileSync(record);
  const passes = (some: number[]) => {
    fs.writeFileSync(record, failed);
    return runTests(tests, some, '-x --last-failed --tb=no') === 0;
  };
  return { tests, needed: withoutNeedless(all, passes) };
}

/** Drops ever smaller runs of hunks for as long as the tests still pass. */
function withoutNeedless(all: number[], passes: (applied: number[]) => boolean) {
  let kept = all;
  for (let size = all.length; size > 1;) {
    size = Math.ceil(size / 2);
    for (let at = 0; at < kept.length;) {
      const fewer = kept.toSpliced(at, size);
      if (fewer.length && passes(fewer)) kept = fewer;
      else at += size;
    }
  }
  return kept;
}
