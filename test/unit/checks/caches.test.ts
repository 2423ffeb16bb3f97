import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { clearCaches } from '../../../src/checks/caches';
import { makeFolder, writeFiles } from '../../support/folders';
import { requires } from '../../support/requires';
import { read, site } from './support';

describe("Python's compiled files", () => {
  requires('python3 --version');
  afterEach(() => delete process.env.PYTHONPYCACHEPREFIX);

  for (const place of ['beside the source', 'under a prefix']) {
    it(`do not stand for a source of the same size and second, ${place}`, async () => {
      if (place === 'under a prefix') process.env.PYTHONPYCACHEPREFIX = makeFolder();
      const root = makeFolder();
      const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '' };
      const rate = () => execSync('python3 -c "from shop.tax import rate; print(rate)"', { cwd: root, env }).toString();
      const save = (value) => {
        writeFiles(root, { 'shop/tax.py': `rate = ${value}\n` });
        fs.utimesSync(path.join(root, 'shop/tax.py'), 1e9, 1e9);
      };
      save(1);
      assert.equal(rate(), '1\n');
      save(2);
      assert.equal(rate(), '1\n', 'the cache is stale to begin with');
      await clearCaches(root, ['shop/tax.py', 'gone/a.py', 'a.js']);
      assert.equal(rate(), '2\n');
    });
  }

  it("go with pytest's own, and no other file does", async () => {
    const names = ['a.cpython-312-pytest-9.0.1.pyc', 'a.cpython-39.opt-1.pyc', 'a.txt', 'ab.cpython-312.pyc'];
    const root = makeFolder(Object.fromEntries(names.map((name) => [`__pycache__/${name}`, ''])));
    const elsewhere = makeFolder({ 'b.cpython-312.pyc': '' });
    fs.mkdirSync(path.join(root, 'linked'));
    fs.symlinkSync(elsewhere, path.join(root, 'linked/__pycache__'));
    await clearCaches(root, ['a.py', 'linked/b.py']);
    assert.deepEqual(fs.readdirSync(path.join(root, '__pycache__')).sort(), names.slice(2));
    assert.equal(fs.readdirSync(elsewhere).length, 1);
  });
});

describe("mypy's cache", () => {
  it('sees each version of a file under a second of its own', async () => {
    const root = makeFolder({ 'api/.mypy_cache/CACHEDIR.TAG': '', 'api/shop/tax.py': 'a' });
    const second = () => Math.floor(fs.statSync(path.join(root, 'api/shop/tax.py')).mtimeMs / 1000);
    const first = second();
    await clearCaches(root, ['api/shop/tax.py']);
    writeFiles(root, { 'api/shop/tax.py': 'b' });
    assert.ok(second() > first);
  });
});

describe("Go's test cache", function () {
  this.timeout(400_000);
  requires('go version', 'make --version');

  it("is not used through make, and the user's flags still are", async () => {
    const { run, workspace } = await site({
      'go.mod': 'module example.com/shop\n\ngo 1.20\n',
      'go.env': 'GOFLAGS=-tags=mine\n',
      Makefile: 'test:\n\tgo build $(GOFLAGS) ./...\n\tgo test -v ./...\n',
      'rate.sh': 'exit 0\n',
      'shop.go': 'package shop\n',
      'shop_test.go': `//go:build mine

package shop

import ("os/exec"; "testing")

func TestRate(t *testing.T) {
\tif exec.Command("sh", "rate.sh").Run() != nil { t.Fail() }
}
`,
    });
    const check = { command: 'make test', env: { GOENV: path.join(workspace.root, 'go.env') } };
    assert.equal((await run(check)).tests.passed, 1);
    writeFiles(workspace.root, { 'rate.sh': 'exit 1\n' });
    assert.equal((await run(check)).tests.failed, 1);
  });

  it('is not believed where a command brings it back, unless the same command ran the package', async () => {
    const [ran, cached] = ['ok  \tshop/cart\t0.1s\n', 'ok  \tshop/cart\t(cached)\n'];
    assert.match((await read(cached, { exitCode: 0 })).unreadable[0], /shop\/cart.*-count=1/);
    assert.equal((await read(ran + cached, { exitCode: 0 })).unreadable, undefined);
  });
});
