import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { requires } from '../../support/requires';
import { read, site } from '../checks/support';
import { commands, load } from '../config/projects';
import { advice } from './support';

const VENV = { '.venv/pyvenv.cfg': '' };
const PYTHON = '.venv/bin/python';
const installed = (name) => ({ [`.venv/bin/${name}`]: '', [`.venv/Scripts/${name}.exe`]: '' });
const detected = (files) => commands({ ...VENV, 'pytest.ini': '', ...files }, { env: {} });

describe('Python', () => {
  it("tells the virtualenv's own pyright where the packages are", async () => {
    const { pyright } = await detected({ 'requirements.txt': 'pyright\n', 'pyrightconfig.json': '{}' });
    assert.equal(pyright, `${PYTHON} -m pyright --pythonpath ${PYTHON}`);
  });

  it('runs no formatter that only pre-commit has installed', async () => {
    const files = {
      'pyproject.toml': '[tool.ruff]\n',
      '.pre-commit-config.yaml': 'repos:\n  - repo: ruff\n    hooks:\n      - id: ruff-format\n',
    };
    assert.deepEqual(Object.keys(await detected(files)), ['test']);
    const { format } = await detected({ ...files, 'requirements.txt': 'ruff\n' });
    assert.equal(format, `${PYTHON} -m ruff format --check .`);
  });

  it('leaves out a declared tool that a filled virtualenv lacks, and says so', async () => {
    const files = { 'pyproject.toml': '[dependency-groups]\ntyping = ["mypy"]\n[tool.mypy]\n' };
    const filled = { ...files, ...installed('pytest') };
    assert.equal((await detected(files)).types, `${PYTHON} -m mypy .`);
    assert.equal((await detected({ ...filled, ...installed('mypy') })).types, `${PYTHON} -m mypy .`);
    assert.equal((await detected(filled)).types, undefined);
    const { leftOut } = await load({ ...VENV, ...filled }, { env: {} });
    assert.match(JSON.stringify(leftOut), /mypy is configured but not installed/);
  });

  it('runs the suite once where a script only starts pytest, and keeps a script that sets the tests up', async () => {
    const files = { 'tests/conftest.py': '', 'runtests.py': 'import pytest\npytest.main(sys.argv[1:])\n' };
    const tox = { 'tox.ini': '[tox]\nenvlist = py\n[testenv]\ncommands = pytest --cov\n' };
    assert.deepEqual(await detected({ ...files, ...tox }), { test: `${PYTHON} -m pytest` });
    const setsUp = `os.environ['SHOP'] = 'test'\n${files['runtests.py']}`;
    assert.deepEqual(await detected({ ...files, 'runtests.py': setsUp }), { test: `${PYTHON} runtests.py` });
  });

  describe('in a real virtualenv', () => {
    requires('python3 -c "import venv"');

    it('runs a check as if it were activated, and leaves other checks alone', async () => {
      const { run, workspace } = await site({
        'which.py': "import os, shutil\nprint('found', shutil.which('python'), os.environ.get('VIRTUAL_ENV'))\n",
      });
      execSync('python3 -m venv --without-pip .venv', { cwd: workspace.root });
      const python = process.platform === 'win32' ? '.venv\\Scripts\\python.exe' : PYTHON;
      assert.match((await run({ command: `${python} which.py` })).excerpt, /found \S*\.venv\S+python\S* \S*\.venv$/m);
      assert.doesNotMatch((await run({ command: 'python3 which.py' })).excerpt, /\.venv/);
    });
  });

  it('blames the machine for stubs that the project asks for, unless mypy finds more', async () => {
    const stubs = 'a.py:1: error: Library stubs not installed for "yaml"  [import-untyped]\n';
    const adviceOn = async (said, declared = 'types-PyYAML') =>
      advice(
        await read(said, { files: { 'a.py': '', 'requirements.txt': declared }, command: 'mypy', kind: 'typecheck' }),
      );
    assert.equal(await adviceOn(stubs, 'PyYAML'), undefined);
    assert.equal(await adviceOn(stubs), 'mypy has no stubs for yaml. Run `mypy --install-types`.');
    assert.equal(await adviceOn(`${stubs}a.py:2: error: Name "b" is not defined  [name-defined]\n`), undefined);
  });

  it('advises uv only where it starts the check or made its virtualenv', async () => {
    const adviceFor = async (command, settings = '') => {
      const files = { 'uv.lock': '', 'requirements.txt': 'money\n', '.venv/pyvenv.cfg': settings };
      return advice(await read("ModuleNotFoundError: No module named 'money'\n", { files, command, exitCode: 1 }));
    };
    assert.match(await adviceFor('uv run pytest'), /`uv sync`/);
    assert.match(await adviceFor(`${PYTHON} -m pytest`, 'home = /usr/bin\nuv = 0.9.0\n'), /`uv sync`/);
    assert.match(await adviceFor(`${PYTHON} -m pytest`), /-m pip install -r requirements\.txt`/);
  });
});
