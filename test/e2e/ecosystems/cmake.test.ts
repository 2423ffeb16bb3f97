import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { assertOutcome, openProject } from '../../support/cli';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { executions } from './support';

const library = (body) => ({
  Makefile: 'test:\n\t@echo a demo\n',
  'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(shop C)
option(SHOP_BUILD_TESTS "Build the tests" OFF)
if(SHOP_BUILD_TESTS)
  enable_testing()
  add_executable(total tests/total.c total.c)
  add_test(NAME total COMMAND total)
  add_test(NAME other COMMAND true)
endif()
`,
  'total.c': `int total(int price, int count) {\n  return ${body};\n}\n`,
  'tests/total.c':
    '#include <assert.h>\nint total(int, int);\nint main(void) {\n  assert(total(310, 3) == 930);\n  return 0;\n}\n',
});

describe('a CMake project', function () {
  this.timeout(400_000);
  requires('cmake --version', 'make --version', 'cc --version');

  it('goes from a compile error, through a failing test, to green, and leaves no build behind', async () => {
    const project = await openProject(library('price * amount'), [
      propose('Use the count', replace('total.c', 'price * amount', 'price + count')),
      propose('Multiply', replace('total.c', 'price + count', 'price * count')),
    ]);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.match(project.requests[0].text, /amount.{1,3} undeclared|undeclared identifier 'amount'/);
    assert.match(project.requests[1].latest, /total\(310, 3\) == 930/);
    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
    const places = (await executions(project, result)).flatMap(({ failures }) =>
      failures.map(({ kind, file }) => `${kind} ${file}`),
    );
    assert.deepEqual([...new Set(places)], ['load total.c', 'test tests/total.c']);
    assert.equal(execSync('git status --short --ignored', { cwd: project.root }).toString(), ' M total.c\n');
  });

  it('starts the test program itself where the project does without CTest', async () => {
    const files = {
      ...library('price + count'),
      'CMakeLists.txt': 'cmake_minimum_required(VERSION 3.20)\nproject(shop C)\n',
      'tests/CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(checks C)
add_executable(ALL_CASES total.c ../total.c)
set_target_properties(ALL_CASES PROPERTIES OUTPUT_NAME shop_tests)
`,
    };
    const project = await openProject(files, [propose('Multiply', replace('total.c', '+', '*'))]);

    assertOutcome(await project.run(), 'green');
    assert.match(project.requests[0].text, /total\(310, 3\) == 930/);
  });

  it('builds again a file that the user put back with its old date', async () => {
    const files = { ...library('price + count'), 'notes.txt': 'Adds.\n' };
    function whileTheUserRestores() {
      project.write({ 'total.c': library('price * count')['total.c'] });
      fs.utimesSync(path.join(project.root, 'total.c'), 1e9, 1e9);
      return propose('Correct the notes', replace('notes.txt', 'Adds', 'Multiplies'));
    }
    const project = await openProject(files, [whileTheUserRestores]);

    const result = await project.run();

    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
  });
});
