import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../../support/cli';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { executions, prepare } from './support';

const files = {
  '.gitignore': '.venv/\n__pycache__/\n.pytest_cache/\n',
  'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n',
  'shipping.py': 'RATE = 1\n\n\ndef shipping(weight):\n    return weight * RATE\n',
  'tests/test_shipping.py': 'from shipping import shipping\n\n\ndef test_parcel():\n    assert shipping(17) == 2040\n',
  // Slow enough, on any machine, for the loop to focus.
  'tests/test_slow.py': 'import time\n\n\ndef test_slow():\n    time.sleep(5)\n',
};

const tryRate = (from, to) => propose(`Try ${to}`, replace('shipping.py', `RATE = ${from}\n`, `RATE = ${to}\n`));

describe('a pytest project in a virtualenv', function () {
  this.timeout(400_000);
  requires('python3 -c "import venv, ensurepip"');

  it('runs the whole of a slow suite no more than three times for a fix that takes three attempts', async () => {
    const project = await openProject(files, [tryRate(1, 12), tryRate(12, 1200), tryRate(1200, 120)]);
    prepare(project, 'python3 -m venv .venv && .venv/bin/python -m pip install --quiet pytest==8.4.2');

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.equal(result.iterations, 3);
    assert.match(project.requests[1].latest, /204 == 2040/);
    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
    const runs = await executions(project, result);
    assert.ok(runs.every(({ command }) => command.includes('.venv')));
    const focused = runs.filter(({ command }) => command.includes('tests/test_shipping.py::test_parcel'));
    assert.ok(focused.length >= 3 && runs.length - focused.length <= 3, runs.map((it) => it.command).join('\n'));
    assert.ok(!focused.includes(runs.at(-1)), 'the verdict must come from a full run');
  });
});
