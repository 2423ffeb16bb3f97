import assert from 'node:assert/strict';
import { commands, load } from './projects';
import { CARGO_TEST, CRATE, plan, workflow } from './workflows';

const names = async (files) => Object.keys(await commands(files));
const XUNIT = '<Project><PackageReference Include="xunit" /></Project>';
const listing = (...paths) => paths.map((path) => `Project("{F}") = "P", "${path}", "{1}"`).join('\n');

describe('a project that cannot pass as it stands', () => {
  it('is a Maven module that its parent no longer lists', async () => {
    const child = (parent) => `<parent><artifactId>${parent}</artifactId></parent><artifactId>old</artifactId>`;
    const files = (parent) => ({
      'pom.xml': '<artifactId>shop</artifactId><modules><module>core</module></modules>',
      'old/pom.xml': child(parent),
      'old/src/test/java/OldTest.java': '',
    });
    assert.deepEqual((await plan(files('shop')))[1], ['the tests in old']);
    assert.deepEqual(await names(files('some-starter')), ['test', 'old:test']);
  });

  it('is a binding for Python that has not been built', async () => {
    const files = (setup) => ({ ...CRATE, 'py/setup.py': setup, 'py/test_a.py': 'def test_a(): pass\n' });
    assert.deepEqual(await plan(files('setup(ext_modules=[it])')), [CARGO_TEST, ['the tests in py']]);
    assert.deepEqual(await names(files('setup()')), ['test', 'py:test']);
  });

  it('is Deno code that imports what only its build makes', async () => {
    const files = {
      ...CRATE,
      '.gitignore': '/js/core.js\n',
      'deno.json': JSON.stringify({ tasks: { build: 'deno run -A make.ts', test: 'deno test -A' } }),
      'js/mod.ts': 'import * as core from "./core.js";\n',
      'js/test.ts': '',
    };
    assert.deepEqual(await plan(files), [CARGO_TEST, ["Deno's tests"]]);
    assert.ok(Object.values(await commands({ ...files, 'js/core.js': '' })).includes('deno task test'));
    const blocksGreen = async (all) => (await load(all)).leftOut.some(({ isTests }) => isTests);
    const alone = Object.fromEntries(Object.entries(files).filter(([name]) => !(name in CRATE)));
    assert.deepEqual([await blocksGreen(files), await blocksGreen(alone)], [false, true]);
  });

  it('is a .NET program that is only named like tests, or tests that are started by hand', async () => {
    const files = {
      'A.Tests/A.Tests.csproj': XUNIT,
      'LoadTest/LoadTest.csproj': '<Project><OutputType>Exe</OutputType></Project>',
      'A.ManualTests/A.ManualTests.csproj': XUNIT,
      'A.ManualTests/PrinterTests.cs': '',
    };
    const [checks, notChecked] = await plan(files);
    assert.deepEqual([Object.keys(checks), notChecked], [['A.Tests:test'], ['the tests in A.ManualTests']]);
    assert.deepEqual(await names({ ...files, 'Directory.Build.props': XUNIT }), ['A.Tests:test', 'LoadTest:test']);
  });

  it('is an extension of a PHP project, until it has an install of its own', async () => {
    const project = (at) => ({
      [`${at}composer.json`]: '{}',
      [`${at}phpunit.xml`]: '',
      [`${at}tests/PriceTest.php`]: '',
    });
    const files = { ...project(''), ...project('extra/cache/') };
    assert.deepEqual((await plan(files))[1], ['the tests in extra/cache']);
    assert.deepEqual(await names({ ...files, 'extra/cache/vendor/autoload.php': '' }), ['test', 'extra/cache:test']);
    assert.deepEqual(await names({ 'composer.json': '{}', ...project('app/') }), ['app:test']);
  });

  it("is a template of RSpec's settings", async () => {
    assert.deepEqual(await names({ Gemfile: '', '.rspec': '', 'starter/.rspec': '', 'starter/a.rb': '' }), ['test']);
  });
});

describe('a project that another takes in', () => {
  it('has its tests turned on by a CMake project that only gathers its parts', async () => {
    const files = {
      'CMakeLists.txt': 'project(all)\nenable_testing()\nadd_subdirectory(core)\n',
      'core/CMakeLists.txt': 'project(core)\noption(core_build_tests "" OFF)\n',
      'core/a.cc': '',
    };
    assert.match((await commands(files)).test, / -Dcore_build_tests=ON /);
    assert.doesNotMatch((await commands({ ...files, 'src/main.cc': '' })).test, /core_build_tests/);
  });

  it('may lie beside its solution', async () => {
    const files = {
      'src/Shop.sln': listing('..\\tests\\A\\A.csproj'),
      'tests/A/A.csproj': XUNIT,
      'tests/A/PriceTests.cs': '',
    };
    const [checks, notChecked] = await plan(files);
    assert.deepEqual([Object.keys(checks), notChecked], [['src:test'], []]);
  });

  it("is not run again through CI's call of the solution", async () => {
    const files = {
      'Shop.sln': listing('A/A.csproj', 'native/N.vcxproj'),
      'A/A.csproj': XUNIT,
      ...workflow(['dotnet test Shop.sln']),
    };
    const [checks, notChecked] = await plan(files);
    assert.deepEqual([Object.keys(checks), notChecked], [['A:test'], ['`dotnet test Shop.sln`']]);
  });

  it('is linted once, from the folder of its bundle', async () => {
    const gem = { 'core/.rubocop.yml': '', 'core/.rspec': '', 'core/spec/a_spec.rb': '' };
    assert.deepEqual(await names({ Gemfile: "gem 'rubocop'", '.rubocop.yml': '', ...gem }), ['lint', 'core:test']);
  });
});
