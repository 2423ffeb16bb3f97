// Two releases of a package, as a project that has the newer tests and the older source.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { structuredPatch } from 'diff';
import { type Registry, fetchPackage } from '../support/packages';

export interface ReleasePair {
  registry: Registry;
  name: string;
  from: string;
  to: string;
}

export interface Regression extends ReleasePair {
  /** Never looked at while the ranking was tuned. */
  heldOut: boolean;
  /** One of the older releases of a large package. */
  older?: boolean;
  /** The test files that pass with the newer source and fail with the older. */
  tests: string[];
  /** The hunks, by index, without which they do not pass. */
  needed: number[];
}

/** Replaces `count` lines of the older file, from line `start` on. */
export interface Hunk {
  file: string;
  start: number;
  count: number;
  added: string[];
}

const TEST_FILE = { npm: /^test\/(?!.*(fixture|helper)).*\.js$/, pypi: /^tests?\/(.*\/)?test_[^/]*\.py$/ };
const SOURCE_FILE = { npm: /\.js$/, pypi: /\.py$/ };
const NOT_SOURCE =
  /^(tests?|docs?|dist|build|examples?|bench(marks?)?|scripts|tools|tasks|misc|integration)\/|(^|\/)node_modules\/|^(\.|eslint|setup\.py|conftest|noxfile|test|bench|example)/;

export class Releases {
  readonly hunks: Hunk[];
  readonly changedTests: string[];
  readonly addsOrRemovesSource: boolean;

  static async fetch(pair: ReleasePair) {
    const older = await fetchPackage(pair.registry, pair.name, pair.from);
    return new Releases(pair, older, await fetchPackage(pair.registry, pair.name, pair.to));
  }

  private constructor(
    readonly pair: ReleasePair,
    private readonly older: string,
    private readonly newer: string,
  ) {
    const isSource = (file: string) => SOURCE_FILE[pair.registry].test(file) && !NOT_SOURCE.test(file);
    const [before, after] = [filesIn(older), filesIn(newer)];
    const differs = (file: string) => !before.includes(file) || this.oldText(file) !== read(newer, file);
    this.addsOrRemovesSource = before.filter(isSource).join() !== after.filter(isSource).join();
    this.changedTests = after.filter((file) => TEST_FILE[pair.registry].test(file) && differs(file));
    this.hunks = after
      .filter((file) => isSource(file) && before.includes(file) && differs(file))
      .flatMap((file) =>
        structuredPatch(file, file, this.oldText(file), read(newer, file), '', '', { context: 0 }).hunks.map(
          (hunk) => ({
            file,
            start: hunk.oldStart,
            count: hunk.oldLines,
            added: hunk.lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1)),
          }),
        ),
      );
  }

  oldText(file: string) {
    return read(this.older, file);
  }

  /** Fills `folder` with the red project, and gives the check that runs some of its tests. */
  layOut(folder: string) {
    fs.cpSync(this.newer, folder, { recursive: true });
    this.writeSource(folder, []);
    fs.appendFileSync(path.join(folder, '.gitignore'), '\nnode_modules\n__pycache__\n.pytest_cache\n');
    if (this.pair.registry === 'npm') return this.nodeCheck(folder);
    const wanted = ['pytest'];
    const installed = installOnce(wanted, (into) =>
      run(into, 'python3', '-m', 'pip', 'install', '--quiet', '--target', into, ...wanted),
    );
    // Without bytecode, two versions of a file that are written within one second cannot be mixed up.
    const env = {
      PYTHONPATH: ['src', '.', installed].join(path.delimiter),
      PYTHONDONTWRITEBYTECODE: '1',
      PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
    };
    return (tests: string[]) => ({ command: `python3 -m pytest ${tests.join(' ')}`, env });
  }

  /** Writes the older source with these hunks of the newer applied. */
  writeSource(folder: string, indexes: number[]) {
    for (const file of new Set(this.hunks.map((hunk) => hunk.file))) {
      const lines = this.oldText(file).split('\n');
      const applied = this.hunks.filter((hunk, index) => hunk.file === file && indexes.includes(index));
      for (const { start, count, added } of applied.reverse()) lines.splice(start - 1, count, ...added);
      fs.writeFileSync(path.join(folder, file), lines.join('\n'));
    }
  }

  /** Installs the package's dependencies, and those of its development dependencies that the changed tests load. */
  private nodeCheck(folder: string) {
    const { dependencies, devDependencies = {} } = JSON.parse(read(folder, 'package.json'));
    const helpers = filesIn(folder).filter((file) => /^test\/[^/]*helper[^/]*\.js$/.test(file));
    const tests = [...this.changedTests, ...helpers].map((file) => read(folder, file)).join('\n');
    const loaded = Object.entries(devDependencies).filter(
      ([name]) => tests.includes(`require('${name}'`) || tests.includes(`require('${name}/`),
    );
    const wanted = { ...Object.fromEntries(loaded), ...dependencies };
    if ('tap' in wanted) throw new Error('its tests need a runner other than tape or node:test');
    const installed = installOnce(wanted, (into) => {
      fs.writeFileSync(path.join(into, 'package.json'), JSON.stringify({ dependencies: wanted }));
      run(into, 'npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund', '--legacy-peer-deps');
    });
    fs.symlinkSync(path.join(installed, 'node_modules'), path.join(folder, 'node_modules'), 'junction');
    const runner = 'tape' in wanted ? 'node node_modules/tape/bin/tape' : 'node --test';
    return (files: string[]) => ({ command: `${runner} ${files.join(' ')}`, env: {} });
  }
}

function installOnce(wanted: object, install: (into: string) => void) {
  const key = createHash('sha256').update(JSON.stringify(wanted)).digest('hex').slice(0, 16);
  const into = path.join(os.tmpdir(), 'fix-until-green-eval', key);
  const done = path.join(into, '.installed');
  if (!fs.existsSync(done)) {
    fs.mkdirSync(into, { recursive: true });
    install(into);
    fs.writeFileSync(done, '');
  }
  return into;
}

export function run(cwd: string, program: string, ...words: string[]) {
  return execFileSync(program, words, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

function filesIn(folder: string) {
  const files = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return files
    .filter((file) => fs.lstatSync(path.join(folder, file)).isFile())
    .map((file) => file.replaceAll(path.sep, '/'))
    .sort();
}

function read(folder: string, file: string) {
  return fs.readFileSync(path.join(folder, file), 'utf8');
}
