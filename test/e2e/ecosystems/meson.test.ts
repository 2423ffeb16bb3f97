import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { assertOutcome, openProject } from '../../support/cli';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { executions } from './support';

const FILES = {
  'meson_options.txt': "option('tests', type: 'boolean', value: false)\n",
  'meson.build': `project('shop', 'c')
if get_option('tests')
  test('total', executable('total', 'tests/total.c', 'total.c'))
  test('other one', find_program('true'))
  test('later', find_program('sh'), args: ['-c', 'exit 77'])
endif
`,
  'total.c': 'int total(int price, int count) {\n  return price * amount;\n}\n',
  'tests/total.c':
    '#include <assert.h>\nint total(int, int);\nint main(void) {\n  assert(total(310, 3) == 930);\n  return 0;\n}\n',
};

describe('a Meson project', function () {
  this.timeout(400_000);
  requires('meson --version', 'cc --version');

  it('goes from a compile error, through a failing test, to green, and leaves no build behind', async () => {
    const project = await openProject(FILES, [
      propose('Use the count', replace('total.c', 'price * amount', 'price + count')),
      propose('Multiply', replace('total.c', 'price + count', 'price * count')),
    ]);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.match(project.requests[1].latest, /total\(310, 3\) == 930/);
    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 1 });
    const places = (await executions(project, result)).flatMap(({ failures }) =>
      failures.map(({ kind, file }) => `${kind} ${file}`),
    );
    assert.deepEqual([...new Set(places)], ['load total.c', 'test tests/total.c']);
    assert.equal(execSync('git status --short --ignored', { cwd: project.root }).toString(), ' M total.c\n');
  });

  it('stops before the model where a subproject has not been fetched, and says how to fetch it', async () => {
    const files = {
      ...FILES,
      'meson.build': `${FILES['meson.build']}subproject('tax')\n`,
      'subprojects/tax.wrap': '[wrap-git]\nurl = ../tax\nrevision = head\n',
    };
    const project = await openProject(files, []);

    const result = await project.run();

    assert.match(JSON.stringify(result), /Run `meson subprojects download`/);
    assert.equal(project.requests.length, 0);
  });
});
