import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { TEST_KEY, assertOutcome, openProject } from '../support/cli';
import { git } from '../support/folders';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop } from '../support/shop';

const SOURCE = 'function f() {\n  if (a) {\n    one();\n  }\n}\n';
const [FROM, TO] = ['    one();\n  }', '    one();\n    two();\n  }'];
const SAVED_AS = {
  'src/crlf.js': (text) => text.replaceAll('\n', '\r\n'),
  'src/mixed.js': (text) => text.replace('\n', '\r\n').replace('  }\n', '  }\r\n'),
  'src/bom.js': (text) => `\ufeff${text}`,
  'src/latin-1.js': (text) => Buffer.from(`// Straße\n${text}`, 'latin1'),
  'src/unended.js': (text) => text.trimEnd(),
  'src/tabs.js': (text) => text.replaceAll('  ', '\t'),
  'src/[id] (größe)/送料.js': (text) => text,
};
const savedFiles = (text: string) =>
  Object.fromEntries(Object.entries(SAVED_AS).map(([file, save]) => [file, Buffer.from(save(text))]));
const editAll = propose(
  'Edit them all',
  replace('src/shipping.js', BUG, REPAIR),
  ...Object.keys(SAVED_AS).map((file) => replace(file, FROM, TO)),
);

function assertBytes(root: string, files) {
  for (const [file, bytes] of Object.entries(files))
    assert.deepEqual(fs.readFileSync(path.join(root, file)), bytes, file);
}

describe('files as people save them', () => {
  it('change only where the edit says, and restore to the same bytes', async () => {
    const project = await openProject({ ...shop, ...savedFiles(SOURCE) }, [editAll]);
    assertOutcome(await project.run(), 'green');
    assertBytes(project.root, savedFiles(SOURCE.replace(FROM, TO)));
    assert.equal((await project.cli('restore', 'last', '--to', '0')).code, 0);
    assertBytes(project.root, savedFiles(SOURCE));
    assert.equal(git(project.root, 'status', '--porcelain'), '');
  });

  it('get the same bytes from a dry run and git apply', async () => {
    const project = await openProject({ ...shop, ...savedFiles(SOURCE) }, [editAll]);
    const result = await project.run('--dry-run');
    assertBytes(project.root, savedFiles(SOURCE));
    project.write({ 'fix.patch': result.patch });
    git(project.root, 'apply', 'fix.patch');
    assertBytes(project.root, savedFiles(SOURCE.replace(FROM, TO)));
  });

  it('keep their mode when edited through a symlink', async () => {
    const project = await openProject(shop, [repair]);
    const [link, real] = ['src/shipping.js', 'src/real.js'].map((file) => path.join(project.root, file));
    fs.renameSync(link, real);
    fs.symlinkSync('real.js', link);
    fs.chmodSync(real, 0o750);
    assert.deepEqual((await project.run()).changedFiles, ['src/real.js']);
    assert.deepEqual([fs.readlinkSync(link), fs.statSync(real).mode & 0o777], ['real.js', 0o750]);
  });

  it('are refused by name if binary, UTF-16 or read-only, and the run goes on', async () => {
    const files = {
      'src/blob.dat': Buffer.from('one\0'),
      'src/wide.js': Buffer.from('\ufeffone', 'utf16le'),
      'src/locked.js': Buffer.from('one'),
    };
    const attempts = Object.keys(files).map((file) => propose('Try', replace(file, 'one', 'two')));
    const project = await openProject({ ...shop, ...files }, [...attempts, repair]);
    fs.chmodSync(path.join(project.root, 'src/locked.js'), 0o444);
    assertOutcome(await project.run(), 'green');
    assertBytes(project.root, files);
    for (const [index, reason] of [/blob\.dat .*binary/, /wide\.js .*UTF-16/, /locked\.js .*read-only/].entries()) {
      assert.match(project.requests[index + 1].latest, reason);
    }
  });

  it('are not restored over a conflicting edit unless forced', async () => {
    const project = await openProject(shop, [repair]);
    await project.run();
    const mine = SHIPPING.replace(BUG, 'return 1;');
    project.write({ 'src/shipping.js': mine });
    const refused = await project.cli('restore', 'last', '--to', '0');
    assert.deepEqual([refused.code, project.read('src/shipping.js')], [1, mine]);
    assert.match(refused.stdout + refused.stderr, /src\/shipping\.js/);
    assert.equal((await project.cli('restore', 'last', '--to', '0', '--force')).code, 0);
    assert.equal(project.read('src/shipping.js'), SHIPPING);
    await project.cli('restore', 'last', '--to', '1');
    assert.equal(project.read('src/shipping.js'), mine);
  });
});

describe('a secret that a check prints', () => {
  it('reaches neither the model, the result nor the store', async () => {
    const secret = 'plum-orchard-4471';
    const files = {
      ...shop,
      '.gitignore': '.env\n',
      '.env': `DB_PASSWORD=${secret}\n`,
      'leak.js': "console.log(require('fs').readFileSync('.env', 'utf8'), process.env.ANTHROPIC_API_KEY);",
      ...configFile({ checks: [{ ...UNIT, command: `node leak.js && ${UNIT.command}` }] }),
    };
    const project = await openProject(files, [repair]);
    const result = await project.run();
    assertOutcome(result, 'green');
    const stored = fs.readdirSync(project.home, { recursive: true }).map((entry) => path.join(project.home, entry));
    const store = stored
      .filter((file) => fs.statSync(file).isFile())
      .map((file) => fs.readFileSync(file, 'utf8'))
      .join('');
    assert.match(store, /DB_PASSWORD=\[masked\] *\s+undefined/);
    for (const text of [store, JSON.stringify(result), ...project.requests.map((request) => request.text)]) {
      assert.ok(!text.includes(secret) && !text.includes(TEST_KEY));
    }
  });

  it('is masked though that same check has only just written it', async () => {
    const files = {
      ...shop,
      '.gitignore': '.env\n',
      'login.sh': 'mkdir -p api; echo "SESSION_TOKEN=fresh-$$-value" > api/.env; cat api/.env',
      ...configFile({ checks: [{ name: 'login', command: 'sh login.sh; grep -q "BASE_FEE +" src/shipping.js' }] }),
    };
    const project = await openProject(files, [repair]);
    assertOutcome(await project.run(), 'green');
    assert.match(project.requests[0].text, /SESSION_TOKEN=\[masked\]/);
    assert.doesNotMatch((await project.cli('show', 'last', '--json')).stdout, /fresh-\d/);
  });
});
