import assert from 'node:assert/strict';
import { load } from './projects';
import { plan, PYTEST, PYTHON, WITH_LINTERS, workflow } from './workflows';

describe("the words of Python's task files", () => {
  const nox = (top, ...calls) => ({
    ...PYTHON,
    'noxfile.py': `${top}\n@nox.session\ndef all(session):\n${calls.map((it) => `    session.run(${it})\n`).join('')}`,
  });

  it("are worked out from a noxfile's constants", async () => {
    const top = 'ROOT = Path(__file__).parent\nSHOP = ROOT / "src" / "shop"\nPATHS = (\n  "a",  # first\n  SHOP,\n)';
    assert.deepEqual(await plan(nox(top, '"flake8", *PATHS, silent=True')), [
      { ...PYTEST, flake8: 'flake8 a src/shop' },
      [],
    ]);
  });

  it('are never guessed for one that is set twice, or by itself', async () => {
    for (const top of ['PATH = "a"\nPATH = "b"', 'PATH = "a"\nPATH += "b"', 'PATH = PATH / "a"'])
      assert.deepEqual(await plan(nox(top, '"flake8", PATH')), [PYTEST, ['`flake8 …`']]);
  });

  it('are found before a default in brackets', async () => {
    const [ran] = await plan(nox('', '"pytest", "-W", "error", *(session.posargs or ("tests",))'));
    assert.deepEqual(ran, { test: 'python3 -m pytest -W error' });
  });

  it("are worked out from tox's variables, with the version that it pins", async () => {
    const tox =
      '[tox]\nenvlist = types\n[testenv]\nsetenv = NAME=shop\n[testenv:types]\ndeps = mypy==1.2.0\n' +
      'commands = mypy --cache-dir={toxworkdir}/cache src/{env:NAME}\n';
    const { checks } = await load({ ...PYTHON, 'tox.ini': tox }, WITH_LINTERS);
    const { command, asInCi } = checks.at(-1);
    assert.deepEqual([command, asInCi.pin], ['mypy src/shop', { tool: 'mypy', version: '1.2.0', origin: 'tox.ini' }]);
  });
});

describe('the set-up of Python tests in CI', () => {
  it('is taken over where it has Python warn of more', async () => {
    const env = { PYTHONWARNDEFAULTENCODING: 1 };
    const { checks } = await load({ ...PYTHON, ...workflow(['pytest'], { env }) });
    assert.deepEqual(checks[0].env, { PYTHONWARNDEFAULTENCODING: '1' });
  });

  it('is taken over where it keeps pytest from files that lie apart', async () => {
    const files = { ...PYTHON, 'tests/test_a.py': '', 'extra/test_b.py': '' };
    for (const line of ['pytest tests/', 'cd tests && pytest'])
      assert.deepEqual(await plan({ ...files, ...workflow([line]) }), [
        { test: 'python3 -m pytest tests' },
        ['the tests in extra'],
      ]);
    assert.deepEqual((await plan({ ...files, ...workflow(['pytest tests', 'pytest']) }))[0], PYTEST);
    const beside = { ...PYTHON, 'tests/a/test_a.py': '', 'tests/b/test_b.py': '' };
    assert.deepEqual((await plan({ ...beside, ...workflow(['pytest tests/a']) }))[0], PYTEST);
  });

  it('has its least coverage and its build named, whatever their steps are called', async () => {
    const steps = ['pytest', { name: 'Combine', run: 'coverage report --fail-under=90' }, 'python setup.py sdist'];
    const [, named] = await plan({ ...PYTHON, 'setup.py': '', ...workflow(steps) });
    assert.deepEqual(named.sort(), ['`coverage report --fail-under=90`, `python setup.py sdist`']);
  });

  it('has the files named that mypy is given beyond those of its settings', async () => {
    const files = { ...PYTHON, 'mypy.ini': '[mypy]\nfiles = shop\n', 'shop/a.py': '', 'tools/b.py': '' };
    const [, named] = await plan({ ...files, ...workflow(['pytest', 'mypy', 'mypy shop', 'mypy tools']) });
    assert.deepEqual(named, ['`mypy tools`']);
  });

  it('has the environments of tox that it asks for by a factor', async () => {
    const tox = '[testenv]\ncommands = pytest\n[testenv:style-old]\ncommands = flake8 shop\n';
    assert.equal((await plan({ ...PYTHON, 'tox.ini': tox, ...workflow(['tox -f style']) }))[0].flake8, 'flake8 shop');
  });

  it('is named where it takes a package away and tests again', async () => {
    const steps = ['pytest', 'pip uninstall -y yaml', 'pytest'];
    assert.deepEqual(await plan({ ...PYTHON, ...workflow(steps) }), [
      PYTEST,
      ['the checks after `pip uninstall -y yaml`'],
    ]);
  });
});
