import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { CLI, assertOutcome, openProject } from '../support/cli';
import { PROJECT_ROOT, commitAll, git, makeFolder } from '../support/folders';
import { repair, shop } from '../support/shop';

const npm = (cwd: string, ...words: string[]) =>
  execFileSync('npm', [...words, '--silent', '--prefer-offline'], { cwd, encoding: 'utf8' });

async function installAndFix(spec: string) {
  const folder = makeFolder({ 'package.json': '{}' });
  npm(folder, 'install', spec);
  const { root, env } = await openProject(shop, [repair]);
  const bin = path.join(folder, 'node_modules/.bin/fix-until-green');
  const { stdout } = await promisify(execFile)(bin, ['run', '--json', '--approve', 'auto'], { cwd: root, env });
  assertOutcome(JSON.parse(stdout), 'green');
  assert.ok(!fs.existsSync(path.join(folder, 'node_modules/fix-until-green/test')), 'the tests were shipped');
}

describe('the built command line', () => {
  it('starts from its bytecode', () => {
    const dist = makeFolder();
    fs.cpSync(path.dirname(CLI), dist, { recursive: true });
    // V8 compares only the length of the source with what it saved.
    const source = path.join(dist, 'main.js');
    fs.writeFileSync(source, fs.readFileSync(source, 'utf8').replaceAll('To start:', 'Compiled:'));
    const help = execFileSync(process.execPath, [path.join(dist, 'cli.js'), '--help'], { encoding: 'utf8' });
    assert.match(help, /To start:/);
  });
});

describe('installed outside the checkout', function () {
  this.timeout(600_000);
  let copy;

  // A copy, since packing rebuilds dist/ and the working tree may hold more than its last commit.
  before(() => {
    copy = makeFolder();
    const files = git(PROJECT_ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
    for (const file of files.filter((file) => file && fs.existsSync(path.join(PROJECT_ROOT, file)))) {
      fs.cpSync(path.join(PROJECT_ROOT, file), path.join(copy, file));
    }
    commitAll(copy);
  });

  it("fixes a project from npm pack's tarball", async () => {
    fs.symlinkSync(path.join(PROJECT_ROOT, 'node_modules'), path.join(copy, 'node_modules'), 'junction');
    await installAndFix(path.join(copy, npm(copy, 'pack').trim().split('\n').at(-1)));
  });

  it('fixes a project from a git URL', () => installAndFix(`git+${pathToFileURL(copy)}`));
});
