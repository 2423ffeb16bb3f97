// A real bug fix: the change to the source between two patch releases, where the tests changed with it.
import fs from 'node:fs';
import path from 'node:path';
import { inlineTests, splitTests } from '../../src/guard/inline-tests';
import { stateKey } from '../../src/syntax/same-state';
import { fetchPackage, type Registry } from '../support/packages';
import { versionsOf, type Series } from './releases';

export interface RealFix {
  name: string;
  registry: Registry;
  changes: { path: string; before: Buffer | null; after: Buffer | null }[];
  /** The newer release's test files that differ from the older one's. */
  tests: Record<string, string>;
}

// These are the benchmark's own, so that the guards' idea of a protected path is measured too.
const CODE = /\.([cm]?[jt]s|py|go|rs)$/;
const TEST = /(^|\/)(_?tests?|testdata|testutil|spec)\/|(^|\/)(tests?|test_\w+|[\w.-]+[._-]test(-d)?)\.\w+$/;
const NOT_SOURCE =
  /(^|\/)([._]\w+|dist|docs?|examples?|bench\w*|fuzz|scripts|tools|node_modules|vendor)\/|(^|\/)(\.[^/]+|setup\.py|build\.rs|conftest\.py|noxfile\.py|_?version\.py|bench\w*\.\w+|[^/]+\.(config|conf|min)\.\w+)$/;
const GENERATED = /^.*(DO NOT EDIT|@generated)/m;

export async function* realFixes([registry, name, runs]: Series): AsyncGenerator<RealFix> {
  for (const run of runs.split(' ')) {
    let older;
    for (const version of versionsOf(run)) {
      const newer = readRelease(await fetchPackage(registry, name, version));
      const fix = older && compare(older, newer);
      if (fix) yield { name: `${name} ${version}`, registry, ...fix };
      older = newer;
    }
  }
}

function readRelease(folder: string) {
  const release = { sources: new Map<string, string>(), tests: new Map<string, string>() };
  for (const entry of fs.readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const full = path.join(entry.parentPath, entry.name);
    const file = path.relative(folder, full).replaceAll(path.sep, '/');
    if (!entry.isFile() || file.includes('node_modules/')) continue;
    if (TEST.test(file)) {
      if (CODE.test(file) || /\.(json|txt)$/.test(file)) release.tests.set(file, fs.readFileSync(full, 'utf8'));
    } else if (CODE.test(file) && !NOT_SOURCE.test(file)) {
      const text = fs.readFileSync(full, 'utf8');
      if (GENERATED.test(text.slice(0, 500))) continue;
      // Tests inside a source file are the failing tests, not a part of the fix.
      const { source, tests } = splitTests(text, inlineTests(file, text));
      release.sources.set(file, source);
      if (tests.trim()) release.tests.set(`inline/${file}`, tests.replace(/^\s*\n|"""|^\s*\/\/[/!]/gm, ''));
    }
  }
  return release;
}

function compare(older, newer) {
  const bytes = (text?: string) => (text === undefined ? null : Buffer.from(text));
  const changes = [...new Set([...older.sources.keys(), ...newer.sources.keys()])]
    .filter((file) => older.sources.get(file) !== newer.sources.get(file))
    .map((file) => ({ path: file, before: bytes(older.sources.get(file)), after: bytes(newer.sources.get(file)) }));
  const tests = [...newer.tests].filter(([file, text]) => older.tests.get(file) !== text);
  if (tests.length === 0 || stateKey(changes) === stateKey([])) return undefined;
  return {
    changes,
    tests: Object.fromEntries(tests.map(([file, text]) => [`tests/${file.replace(/^\.+/, '')}`, text])),
  };
}
