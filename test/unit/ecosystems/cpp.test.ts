import assert from 'node:assert/strict';
import { looksLikeTest, isToolConfig } from '../../../src/guard/path-kinds';
import { isManifest } from '../../../src/ecosystems/path-patterns';
import { counts, failure, idsOf, placeOf, read, recording, replay } from '../checks/support';
import { commands, load } from '../config/projects';
import { checkFor, focusFor, statusOf } from './support';

const OUT = '"$FIX_UNTIL_GREEN_SCRATCH/cmake"';
const lists = (...lines) => ({ 'CMakeLists.txt': ['project(shop C)', ...lines].join('\n') });

describe('C and C++', () => {
  describe('detection', () => {
    it('builds outside the tree, and prefers CTest to make', async () => {
      assert.deepEqual(await commands({ ...lists('include(CTest)'), Makefile: 'test:\n\t./demo\n' }), {
        test: `cmake -S . -B ${OUT} -DCMAKE_BUILD_TYPE=Debug && cmake --build ${OUT} -j 4 && ctest --test-dir ${OUT} --output-on-failure --no-tests=error`,
      });
    });

    it('leaves the tests to make if only a dependency enables CTest', async () => {
      const files = { ...lists(), 'third_party/z/CMakeLists.txt': 'enable_testing()', Makefile: 'test:\n\t./t\n' };
      assert.deepEqual(await commands(files), { test: 'make -k test' });
    });

    it("never runs CI's call of CTest, which would test an old build", async () => {
      const step = 'on: push\njobs:\n  a:\n    steps:\n      - run: ctest\n        working-directory: build\n';
      const ci = { '.github/workflows/ci.yml': step, 'build/CTestTestfile.cmake': '' };
      const { checks, leftOut } = await load({ ...lists('enable_testing()'), ...ci });
      assert.deepEqual([checks.map(({ cwd }) => cwd), leftOut], [['.'], []]);
      assert.deepEqual(await commands(ci), {});
    });

    it('never lets the configuring take away a source file', async () => {
      const move = 'file(RENAME ${CMAKE_CURRENT_SOURCE_DIR}/conf.h ${CMAKE_CURRENT_SOURCE_DIR}/conf.h.old)';
      const found = (...lines) => load({ ...lists('enable_testing()', ...lines, move), 'conf.h': '' });
      assert.match((await found('option(RENAME_CONF "" ON)')).checks[0].command, / -DRENAME_CONF=OFF && /);
      const { checks, leftOut } = await found();
      assert.deepEqual([checks, leftOut.map(({ isTests }) => isTests)], [[], [true]]);
      assert.match(leftOut[0].reason, /removes conf\.h/);
      assert.ok((await commands(lists('enable_testing()', move))).test);
    });

    it('runs a project further down that the top one does not add', async () => {
      const files = {
        ...lists('enable_testing()'),
        'tool/a.c': '',
        'tool/CMakeLists.txt': 'project(a)\nenable_testing()',
      };
      assert.deepEqual(Object.keys(await commands(files)), ['test', 'tool:test']);
    });

    it('turns on the ordinary tests, and no others', async () => {
      const names = ['SHOP_BUILD_TESTS', 'SHOP_CUDA_TEST', 'ENABLE_SHOP_TEST', 'SH_BuildTests', 'SH_FUZZ', 'NO_TESTS'];
      const { test } = await commands(lists('enable_testing()', ...names.map((name) => `option(${name} "" OFF)`)));
      assert.deepEqual(test.match(/\w+(?==ON)/g), ['DSHOP_BUILD_TESTS', 'DENABLE_SHOP_TEST', 'DSH_BuildTests']);
    });

    it('builds the target of tests that the usual build leaves out', async () => {
      const ending = async (...lines) =>
        (await commands(lists('enable_testing()', 'add_executable(cart_test EXCLUDE_FROM_ALL a.c)', ...lines))).test
          .split(' -j 4')[1]
          .replace(/ --test-dir.*/, '');
      const registered = 'add_test(cart cart_test)';
      assert.equal(await ending(registered, 'add_custom_target(build-tests)'), ' --target build-tests && ctest');
      assert.equal(await ending(registered, 'add_custom_target(check COMMAND ctest)'), ' --target check');
      assert.equal(await ending('add_custom_target(shop-test)'), ' --target shop-test');
      assert.equal(await ending(registered, 'add_custom_target(check-format)'), ' && ctest');
    });

    it('does not take a trial of the installed package for the tests', async () => {
      const trial = 'project(use)\nfind_package(shop REQUIRED)\nenable_testing()';
      assert.deepEqual(await commands({ ...lists(), 'tests/use/CMakeLists.txt': trial }), {});
    });

    it('keeps the build from running the tests too', async () => {
      const { test } = await commands(lists('enable_testing()', 'option(SHOP_POST_BUILD_UNITTEST "" ON)'));
      assert.match(test, / -DSHOP_POST_BUILD_UNITTEST=OFF && /);
    });

    it('does not name a program that CI starts by hand and CTest starts here', async () => {
      const steps = '      - run: build/cart_test\n      - run: build/fuzz_test\n';
      const ci = { '.github/workflows/ci.yml': `on: push\njobs:\n  a:\n    steps:\n${steps}` };
      const { leftOut } = await load({ ...lists('enable_testing()', 'add_test(NAME cart COMMAND cart_test)'), ...ci });
      assert.equal(leftOut.length, 1);
      assert.doesNotMatch(leftOut[0].what, /cart/);
    });

    it('finds tests that are enabled further down, and runs them once', async () => {
      const below = { 'check/CMakeLists.txt': 'project(check)\nenable_testing()' };
      const [added, ...others] = (await load({ ...lists('add_subdirectory(check)'), ...below })).checks;
      assert.match(added.command, /^cmake -S \. .* --test-dir "\S+"\/check /);
      assert.deepEqual(others, []);
      const apart = await commands({ ...lists(), 'test/CMakeLists.txt': below['check/CMakeLists.txt'] });
      assert.match(apart.test, /^cmake -S test .* --test-dir "\S+" /);
    });
  });

  it('knows tests and what steers them from sources', () => {
    const isProtected = (path) => looksLikeTest(path) || isToolConfig(path) || isManifest(path);
    const steering = ['lib/CMakeLists.txt', 'cmake/Flags.cmake', 'CMakePresets.json', '.clang-tidy', 'vcpkg.json'];
    const tests = ['db/log_test.cc', 'format-test.cc', 'a_unittest.cpp', 'tests.c', 'PriceTest.cpp', 'test_a.h'];
    assert.deepEqual([...steering, ...tests, 'latest.c', 'contest.cpp'].filter(isProtected), [...steering, ...tests]);
  });

  for (const name of ['cmake.ctest', 'cmake.parallel', 'cmake.verbose']) {
    it(`${name}: counts CTest's tests, and not again GoogleTest's`, async () => {
      const result = await replay(name);
      assert.deepEqual([result.tests, result.failures.length], [counts(2, 6, 2), 6]);
      const five = failure(result, 'Price.DoublesFive');
      assert.equal(placeOf(five), 'tests/price_test.cc:5');
      assert.match(five.message, /^Expected equality[^]*Which is: 7/);
      assert.deepEqual(failure(result, 'whole').frames.map(placeOf), [
        'tests/price_test.cc:5',
        'tests/price_test.cc:11',
      ]);
      assert.doesNotMatch(failure(result, 'whole').detail, /DoublesTwo/);
      assert.equal(placeOf(failure(result, 'rounding')), 'tests/rounding.c:4');
      assert.equal(failure(result, 'slow (a+b)').message, 'Timeout');
      assert.deepEqual(
        [statusOf(result, 'Price.DoublesTwo'), statusOf(result, 'Price.ReadsEuros')],
        ['passed', 'skipped'],
      );
    });
  }

  it('CTest: finds a test by its name when there is no output, and counts none when there are none', async () => {
    assert.equal(failure(await replay('cmake.quiet'), 'Small/Even.Is/3').file, 'tests/price_test.cc');
    assert.deepEqual((await replay('cmake.none')).tests, counts(0, 0, 0));
  });

  it('CTest: keeps the failures of a run that was cut short, but counts nothing', async () => {
    const { output, files } = recording('cmake.ctest');
    const result = await read(output.slice(0, output.indexOf('Start  3')), { files });
    assert.deepEqual([result.tests, idsOf(result.failures)], [null, ['Price.DoublesFive']]);
  });

  it('CTest: finds a failed `assert` in the middle of what passed', async () => {
    const assertion = "cart.cpp:23: void drop(Item*): Assertion `item' failed.";
    const output = [
      'Test project /build',
      '1/1 Test #1: all ....................Subprocess aborted***Exception:   0.01 sec',
      '[pass] Error codes',
      `[pass] Totall: ${assertion}`,
      '0% tests passed, 1 tests failed out of 1',
    ];
    const { failures } = await read(`${output.join('\n')}\n`, { files: { 'cart.cpp': '' } });
    assert.equal(failures[0].message, `Subprocess aborted\n${assertion}`);
    assert.equal(placeOf(failures[0]), 'cart.cpp:23');
  });

  it('CTest: builds before a focused run', async () => {
    const result = await replay('cmake.ctest');
    const chosen = [failure(result, 'rounding'), failure(result, 'slow (a+b)')];
    const command = `cmake --build ${OUT} && ctest --test-dir ${OUT}`;
    assert.equal(await focusFor(command, result, chosen), `${command} -R '^(rounding|slow \\(a\\+b\\))$'`);
    for (const other of ['ctest -R fast', 'ctest | tee log', 'ctest && ./more'])
      assert.equal((await checkFor(other)).focus, undefined);
  });

  it('GoogleTest by itself: names each case, and the one that crashed', async () => {
    const result = await replay('cmake.gtest');
    assert.deepEqual(result.tests, counts(2, 2, 2));
    assert.deepEqual(result.failures.map(placeOf), ['tests/price_test.cc:5', 'tests/price_test.cc:11']);
    const crashed = await replay('cmake.crash');
    assert.equal(crashed.tests, null);
    assert.match(failure(crashed, 'Price.DoublesFive').message, /ended during this test/);
  });

  for (const name of ['cmake.gcc', 'cmake.clang']) {
    it(`${name}: a compile error stands for the tests`, async () => {
      const [only, ...others] = (await replay(name)).failures;
      assert.deepEqual([only.kind, placeOf(only), others], ['load', 'src/price.c:2', []]);
      assert.match(only.detail, /return count \+ 2/);
    });
  }

  it('reads the errors of the linker and of CMake', async () => {
    const linked = (await replay('cmake.linker')).failures;
    assert.deepEqual(idsOf(linked), ["tests/price_test.cc::undefined reference to `twice'"]);
    const [first] = (await replay('cmake.configure')).failures;
    assert.deepEqual([placeOf(first), first.message], ['CMakeLists.txt:17', 'Cannot find source file: src/tax.c']);
  });

  it('fixes with clang-format', async () => {
    assert.equal((await checkFor('clang-format --dry-run --Werror a.c', 'lint')).fix, 'clang-format a.c -i');
  });
});

describe("CMake's modules", () => {
  it('may turn the tests on from a folder of scripts', async () => {
    const files = { 'CMakeLists.txt': 'project(shop C)\n', 'scripts/cmake/common.cmake': 'enable_testing()\n' };
    assert.match((await commands(files)).test, / && ctest /);
  });
});

describe("CMake's presets", () => {
  const presetOf = async (configurePresets, testPresets = []) => {
    const { test } = await commands(
      {
        'CMakeLists.txt': 'project(shop C)\nenable_testing()\n',
        'CMakePresets.json': JSON.stringify({ configurePresets, testPresets }),
      },
      { env: {} },
    );
    return /--preset (\S+)/.exec(test)?.[1];
  };

  it('configure the tests, those that a test preset names first', async () => {
    assert.equal(await presetOf([{ name: 'dev-asan' }, { name: 'dev' }]), 'dev');
    assert.equal(await presetOf([{ name: 'dev' }, { name: 'unix' }], [{ configurePreset: 'unix' }]), 'unix');
  });

  it('are not used where they install packages or need what is missing', async () => {
    const base = { name: 'test-base', hidden: true, toolchainFile: 'vcpkg.cmake' };
    const presets = [base, { name: 'dev', inherits: 'test-base' }, { name: 'debug', generator: 'Ninja' }];
    assert.equal(await presetOf(presets), undefined);
  });
});
