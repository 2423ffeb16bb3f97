import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { staleBuildOutput } from '../../../src/checks/build-output';
import { loadProject } from '../../../src/config/load';
import { offerChecks } from '../../../src/config/offers';
import { inspectPatch } from '../../../src/guard/inspect';
import { createPolicy } from '../../../src/guard/policy';
import { openWorkspace } from '../../../src/workspace/disk';
import { Overlay } from '../../../src/workspace/overlay';
import { commitAll, git, makeFolder, writeFiles } from '../../support/folders';
import { configured, load, manifest } from '../config/projects';
import { change, objectionsTo, projectOf } from '../guard/support';

const SCRIPTS = { build: 'node make.js', test: 'node --test' };
const library = (test = "require('../dist/cart.js');", scripts = {}, fields = {}) => ({
  '.gitignore': '\ufeffdist/\r\n*.local.js\r\n',
  'package.json': manifest({ ...SCRIPTS, ...scripts }, { name: '@shop/cart', main: 'dist/cart.js', ...fields }),
  'src/cart.ts': 'export const a = 1;\n',
  'dist/cart.js': 'exports.a = 1;\n',
  'test/cart.test.js': test,
});
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));

describe('a patch to an ignored file', () => {
  const verdict = async (files, file, more = {}) =>
    (await objectionsTo(files, { [file]: 'exports.a = 2;\n' }, more))
      .map(({ level, message }) => `${level}: ${message}`)
      .join();

  it('is refused in build output, old or new, and points to the source', async () => {
    assert.match(
      await verdict(library(), 'dist/cart.js'),
      /^forbidden: dist\/cart.js is ignored build output.* src\/cart.ts/,
    );
    assert.match(await verdict(library(), 'dist/esm/new.js'), /^forbidden: .*the source that it is built from/);
    assert.match(await verdict(under('p/a', library()), 'p/a/dist/cart.js'), /p\/a\/src\/cart.ts/);
    const beside = {
      '.gitignore': 'src/*.js\nwww\n',
      'src/a.ts': '',
      'src/a.js': '',
      'tsconfig.json': '{ "outDir": "./www" }',
    };
    for (const file of ['src/a.js', 'www/a.js']) assert.match(await verdict(beside, file), /^forbidden: .*src\/a.ts/);
  });

  it('is refused in a bundle that stands beside the manifest', async () => {
    const files = { ...library('', { build: 'esbuild src/cart.ts --outfile=shop.js' }), '.gitignore': 'shop.js\n' };
    assert.match(await verdict({ ...files, 'shop.js': '' }, 'shop.js'), /^forbidden: shop.js is ignored build output/);
  });

  it('is let through elsewhere, in output that is not ignored, and where it was allowed', async () => {
    const files = { ...library(), 'lib/a.js': '', 'lib/a.local.js': '', 'db.local.js': '' };
    for (const file of ['db.local.js', 'lib/a.local.js', 'lib/new.js', 'build/new.js'])
      assert.equal(await verdict(files, file), '');
    assert.equal(await verdict({ ...files, '.gitignore': '' }, 'dist/cart.js'), '');
    assert.equal(await verdict(files, 'dist/cart.js', { options: { allow: ['dist'] } }), '');
  });

  it("goes by git's index and its own list of excludes", async () => {
    const root = commitAll(makeFolder(library()));
    git(root, 'add', '--force', 'dist/cart.js');
    writeFiles(root, { '.git/info/exclude': 'out\n', 'out/cart.js': '' });
    const workspace = await openWorkspace(root);
    const policy = await createPolicy(workspace, projectOf(), { exclude: [] });
    const changes = ['dist/cart.js', 'out/cart.js'].map((file) => change(file, '', 'a();\n'));
    const objections = await inspectPatch(changes, {
      policy,
      workspace,
      failures: [],
      edits: 'source',
      source: 'model',
    });
    assert.deepEqual(
      objections.map(({ path }) => path),
      ['out/cart.js'],
    );
  });
});

const USING = {
  'a path': library(),
  'a path without its ending': library("import { a } from '../dist/cart';"),
  "the package's folder": library("require('..')"),
  "the package's name": library(
    "import '@shop/cart/a';",
    {},
    { exports: { './*': { types: './a.d.ts', import: './dist/*.js' } } },
  ),
  'an entry that is not ignored': {
    ...library("require('../index')"),
    'index.js': "module.exports = require('./dist/cart');",
  },
  'a program that they start': library("execFileSync('node', ['dist/cart.js'])"),
  'compiled tests': library('', { test: 'mocha "dist/**/*.spec.js"' }),
  'a command that builds too late': library(undefined, { test: 'tsc --noEmit && mocha && npm run build' }),
};
const NOT_USING = {
  'import source': library("import { a } from '../src/cart.js'; ignores('dist/cart.js');"),
  'only mention it': library(
    "// require('../dist/cart')\nimport type { A } from '../dist/cart';\nrun(`require('../dist/cart')`);",
  ),
  'build in a pre script': library(undefined, { pretest: 'npm run build' }),
  'build first': library(undefined, { test: 'tsc -p . && mocha' }),
  'build first, as the build script does': library(undefined, { test: 'node make.js && mocha' }),
  'have the name mapped to source': {
    ...library("require('@shop/cart')"),
    'jest.config.js': "exports.moduleNameMapper = { x: 'y' }; ({ moduleNameMapper: {} })",
  },
  'may get source from the exports': library(
    "require('@shop/cart')",
    {},
    { exports: { dev: './src/cart.ts', default: './dist/cart.js' } },
  ),
  'do not run the one that does': { ...library(undefined, { test: 'mocha test/unit' }), 'test/unit/a.js': '' },
  'import output that is not ignored': { ...library(), '.gitignore': '' },
};

describe('the build among the checks', () => {
  const names = async (files) =>
    (await load(files)).checks.map(({ name, final }) => (final ? `${name} (final)` : name));
  for (const [how, files] of Object.entries(USING))
    it(`is detected for tests that use its output through ${how}`, async () =>
      assert.deepEqual(await names(files), ['build', 'test']));
  for (const [how, files] of Object.entries(NOT_USING))
    it(`is not detected for tests that ${how}`, async () => assert.deepEqual(await names(files), ['test']));

  it('is detected before there is any output, and is picked among the offers', async () => {
    const root = makeFolder(library());
    fs.rmSync(path.join(root, 'dist'), { recursive: true });
    const offers = await offerChecks(await openWorkspace(root));
    assert.deepEqual(
      offers.map(({ entry, picked }) => [entry.kind, picked]),
      [
        ['build', true],
        ['test', true],
      ],
    );
  });

  it("is a workspace's own, or its packages' in order", async () => {
    const files = {
      ...under('p/a', library("require('..'); require('base');", {}, { dependencies: { base: '*' } })),
      ...under('p/b', library('', {}, { name: 'base' })),
    };
    const root = (scripts) => ({ ...files, 'package.json': manifest(scripts, { workspaces: ['p/*'] }) });
    assert.deepEqual(await names(root({})), ['p/b:build', 'p/a:build', 'p/a:test', 'p/b:test']);
    assert.deepEqual(await names(root({ build: 'tsc -b', test: 'npm test -ws' })), ['build', 'test']);
  });

  it('is not final if the tests use its output', async () => {
    const checks = [
      { name: 'test', command: 'npm test' },
      { name: 'docs', kind: 'build', when: 'final', command: 'typedoc' },
      { name: 'build', kind: 'build', when: 'final', command: 'npm run build' },
    ];
    assert.deepEqual(await names({ ...library(), ...configured({ checks }) }), ['test', 'docs (final)', 'build']);
    assert.deepEqual(await names({ ...library(''), ...configured({ checks }) }), [
      'test',
      'docs (final)',
      'build (final)',
    ]);
  });
});

describe('stale build output', () => {
  const TEST = { name: 'test', command: 'npm test' };
  async function afterEditing(files, { checks = [TEST], edited = 'src/cart.ts', then = {} } = {}) {
    const root = makeFolder({ ...files, ...configured({ checks }) });
    for (const written of [{ [edited]: 'export const a = 2;\n' }, then]) {
      // File times move in steps of a few milliseconds.
      await sleep(15);
      writeFiles(root, written);
    }
    const workspace = await openWorkspace(root);
    return staleBuildOutput(workspace, await loadProject(workspace), [edited]);
  }

  for (const [how, files] of Object.entries(USING).slice(0, -1))
    it(`is named for tests that use it through ${how}`, async () =>
      assert.match(await afterEditing(files), /"test" uses dist\/, .* src\/cart.ts changed; add the build/));
  for (const [how, files] of Object.entries(NOT_USING))
    it(`is no alarm for tests that ${how}`, async () => assert.equal(await afterEditing(files), undefined));

  it('is no alarm when a check or anything else built it, or the change is not to its source', async () => {
    const build = { name: 'build', kind: 'build', command: './anything' };
    assert.equal(await afterEditing(library(), { checks: [TEST, build] }), undefined);
    assert.equal(await afterEditing(library(), { then: { 'dist/cart.js': 'exports.a = 2;\n' } }), undefined);
    for (const edited of ['src/README.md', 'tools/release.js', 'src/cart.test.ts'])
      assert.equal(await afterEditing(library(), { edited }), undefined);
  });

  it('is named when it was built only after the tests', async () => {
    const types = { name: 'types', kind: 'typecheck', command: 'tsc' };
    const then = { 'dist/cart.js': 'exports.a = 2;\n' };
    assert.match(await afterEditing(library(), { checks: [TEST, types], then }), /dist\//);
    assert.equal(await afterEditing(library(), { checks: [types, TEST], then }), undefined);
  });

  it('is named for a change that is only in an overlay', async () => {
    const workspace = await openWorkspace(makeFolder({ ...library(), ...configured({ checks: [TEST] }) }));
    const overlay = new Overlay(workspace);
    await overlay.write([change('src/cart.ts', library()['src/cart.ts'], '')]);
    assert.match(await staleBuildOutput(overlay, await loadProject(workspace), ['src/cart.ts']), /dist\//);
  });
});
