import assert from 'node:assert/strict';
import path from 'node:path';
import { assertOutcome, openProject } from '../../support/cli';
import { makeFolder } from '../../support/folders';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { SANDBOX_NEEDS } from '../backends/harness';
import { executions, prepare } from './support';

const BUG = 'return kilos * 12  # the bug';
const step = (n: number) =>
  `def step_${n}(kilos):\n    doubled = kilos * 2 + ${n}\n    halved = (doubled - ${n}) // 2\n    return halved\n`;
const steps = (count: number) => Array.from({ length: count }, (_, n) => step(n));
const testOf = (name: string, code: number, expected: number, first = '') =>
  `def test_${name}():\n${first}    assert ask(${code}, 17) == ${expected}\n`;

/** No name or import leads from the test to the bug, and more code is in reach than a request holds. */
function filesWith({ count = 900, first = '' } = {}) {
  const names = steps(count).map((_, n) => `step_${n}(kilos)`);
  return {
    '.gitignore': '__pycache__/\n.pytest_cache/\n',
    'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    'units.py': [
      'import importlib\n',
      'def convert(code, kilos):\n    return importlib.import_module(f"tables.t{code}").apply(audit(kilos))\n',
      `def audit(kilos):\n    return kilos if kilos else [${names.join(', ')}]\n`,
      ...steps(count),
    ].join('\n\n'),
    'tables/t1.py': 'def apply(kilos):\n    return kilos\n',
    'tables/t2.py': `def apply(kilos):\n    ${BUG}\n`,
    'tests/test_units.py': [
      'import os\nimport time\nimport units\n\nask = next(filter(callable, vars(units).values()))\n',
      testOf('one', 1, 17, first),
      testOf('two', 2, 2040),
    ].join('\n\n'),
  };
}

describe('tracing failing pytest tests', function () {
  this.timeout(120_000);
  requires('python3 -c "import venv, ensurepip"');
  let python: string;

  before(() => {
    const root = makeFolder();
    const install = 'python3 -m venv . && bin/python -m pip install --quiet pytest==8.4.2 pytest-xdist==3.8.0';
    prepare({ root, env: process.env }, install);
    python = path.join(root, 'bin/python');
  });

  async function fix(files, options = '', ...flags: string[]) {
    const checks = [{ name: 'test', kind: 'test', command: `${python} -m pytest ${options}`.trim() }];
    const project = await openProject({ ...files, '.fix-until-green.json': JSON.stringify({ checks }) }, [
      propose('Use the right factor', replace('tables/t2.py', BUG, 'return kilos * 120')),
    ]);
    const result = await project.run(...flags);
    assertOutcome(result, 'green');
    const purposes = (await executions(project, result)).map(({ purpose }) => purpose).join(' ');
    return { result, purposes, sawBug: project.requests[0].text.includes(BUG) };
  }

  it('puts code that is reached by reflection in the first request, and takes no part in the verdict', async () => {
    const { result, purposes, sawBug } = await fix(filesWith());

    assert.equal(purposes, 'first trace rerun full');
    assert.equal(sawBug, true);
    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
  });

  it('works for a command that spreads its tests over processes and stops at the first failure', async () => {
    assert.equal((await fix(filesWith(), '-n 2 -x')).sawBug, true);
  });

  describe('in the sandbox', () => {
    requires(...SANDBOX_NEEDS);

    it('works as on the local backend', async () => {
      assert.equal((await fix(filesWith(), '', '--backend', 'sandbox')).sawBug, true);
    });
  });

  it('stops a test that hangs under it, and keeps what it has seen', async () => {
    const first = '    while "FIX_UNTIL_GREEN_TRACE" in os.environ:\n        time.sleep(0.1)\n';
    assert.equal((await fix(filesWith({ first }))).sawBug, true);
  });

  it('runs no test that the command leaves out', async () => {
    const { purposes, sawBug } = await fix(filesWith(), 'tests/test_units.py::test_two');

    assert.equal(purposes, 'first rerun full');
    assert.ok(!sawBug, 'only the trace should lead to the bug');
  });

  it('is left out when all the code in reach fits a request', async () => {
    assert.equal((await fix(filesWith({ count: 3 }))).purposes, 'first rerun full');
  });
});
