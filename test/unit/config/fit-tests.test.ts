import assert from 'node:assert/strict';
import { commands, load } from './projects';
import { CRATE, PYTEST, PYTHON, named, plan, scripts, workflow } from './workflows';

describe('a check that would fail on a green checkout', () => {
  it("gives way to the project's script, if that sets variables for the tests", async function () {
    if (process.platform === 'win32') this.skip();
    const files = (start) => ({
      ...PYTHON,
      'runtests.sh': `${start}exec pytest "$@"\n`,
      ...workflow(['./runtests.sh -v']),
    });
    assert.deepEqual(await commands(files('CERTS=`frob certs` ')), { test: './runtests.sh' });
    assert.deepEqual(await commands(files('')), PYTEST);
    assert.deepEqual(await commands(files('DATABASE_URL=x ')), PYTEST);
  });

  it('gets the files that CI names one by one', async () => {
    const files = { 'deno.json': '{}', 'wasm.test.ts': '', 'native.test.ts': '' };
    assert.deepEqual(await plan({ ...files, ...workflow(['deno test --allow-read wasm.test.ts']) }), [
      { test: 'deno test --allow-read wasm.test.ts' },
      ['the tests in native.test.ts'],
    ]);
    const unread = workflow(['deno test wasm.test.ts', 'frob test']);
    assert.equal((await commands({ ...files, ...unread })).test, 'deno test');
  });

  it('is a recipe for linting that CI does without', async () => {
    const files = (step) => ({ ...PYTHON, Makefile: 'lint:\n\tflake8 src\n', ...workflow(['pytest', step]) });
    assert.deepEqual(
      [await commands(files('true')), await commands(files('make lint'))],
      [PYTEST, { ...PYTEST, lint: 'make -k lint' }],
    );
  });

  it('is the part of a test script that is for a browser', async () => {
    const own = {
      test: 'npm run test-node && npm run test-browser',
      'test-node': 'jest',
      'test-browser': 'node run.js',
    };
    assert.deepEqual(await commands({ ...scripts(own), 'run.js': '', ...workflow(['npm test']) }), {
      'test-node': 'npm run test-node',
    });
  });

  it('is Clippy on benchmarks, or a member with tests, that need a nightly compiler', async () => {
    const unstable = '#![feature(test)]\n';
    const benched = await commands({ ...CRATE, 'clippy.toml': '', 'benches/a.rs': unstable });
    assert.equal(benched.lint, 'cargo clippy --tests --examples');
    const member = (name) => ({ [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\n` });
    const files = {
      'Cargo.toml': '[workspace]\n',
      ...member('core'),
      ...member('derive'),
      'derive/tests/a.rs': unstable,
    };
    assert.match((await commands(files)).test, /--exclude derive /);
  });

  it('is pytest where only the product has modules named like tests', async () => {
    const files = {
      'setup.py': '',
      'shop/test_ids.py': 'def test_id(): pass\n',
      'tests/__init__.py': '',
      'tests/test_a.py': 'class TestObject:\n  pass\nclass A(TestCase):\n  def test_a(self): pass\n',
    };
    assert.deepEqual(await commands(files), { test: 'python3 -m unittest -v' });
    assert.deepEqual(await commands({ ...files, 'shop/test_ids.py': 'def test_id(): assert 1\n' }), PYTEST);
  });

  it('is unittest on the tests of a Django application', async () => {
    const files = { 'setup.py': '', 'tests/settings.py': 'INSTALLED_APPS = []\n', 'tests/test_a.py': '' };
    assert.match((await commands(files)).test, /-m django test .*--settings=tests\.settings/);
  });

  it('is Ruby tests of a program in another language', async () => {
    const files = { 'go.mod': '', Gemfile: '', 'test/test_core.rb': '' };
    assert.deepEqual(
      [Object.keys(await commands(files)), await named(files)],
      [['test', 'vet'], ['the tests in test']],
    );
  });

  it('is a list of Composer scripts with an option that only the last takes', async () => {
    const composer = JSON.stringify({ scripts: { test: ['@phpcs', '@phpunit'], phpcs: 'phpcs', phpunit: 'phpunit' } });
    const files = { 'composer.json': composer, 'phpunit.xml': '<coverage><report><html/></report></coverage>' };
    assert.match((await commands(files)).test, / test$/);
  });

  it('is an old PHP CS Fixer on a new PHP', async () => {
    const envOf = async (version) => {
      const composer = JSON.stringify({ 'require-dev': { 'friendsofphp/php-cs-fixer': version } });
      return (await load({ 'composer.json': composer, '.php-cs-fixer.php': '' })).checks[0].env;
    };
    assert.deepEqual([await envOf('^2.16'), await envOf('^3.4')], [{ PHP_CS_FIXER_IGNORE_ENV: '1' }, {}]);
  });
});

describe('each suite of CI, once', () => {
  it("takes in Cucumber's features", async () => {
    const files = { Gemfile: '', '.rspec': '', 'features/a.feature': '', 'script/strictly': '#!/bin/sh\n"$@"\n' };
    const steps = ['bundle exec rspec', 'script/strictly cucumber'];
    assert.equal((await commands({ ...files, ...workflow(steps) })).features, 'bundle exec cucumber');
    assert.equal((await commands(files)).features, undefined);
  });

  it('is not a Gradle build that the tests above start', async () => {
    const files = {
      'settings.gradle': '',
      'build.gradle': 'dependsOn gradle.includedBuild("extra").task(":test")',
      'extra/settings.gradle': '',
      'extra/build.gradle': '',
      'extra/src/test/java/ATest.java': '',
    };
    assert.deepEqual([Object.keys(await commands(files)), await named(files)], [['test'], []]);
  });

  it('reads a Rake task that is indented for no reason', async () => {
    const Rakefile = 'RSpec::Core::RakeTask.new(:spec)\n\n  RuboCop::RakeTask.new(:rubocop)\n';
    const files = { Gemfile: "gem 'rubocop'", '.rspec': '', '.rubocop.yml': '', Rakefile };
    assert.deepEqual(await named({ ...files, ...workflow(['bundle exec rake spec', 'bundle exec rake rubocop']) }), []);
  });

  it("reads the words after a recipe of just as that recipe's own", async () => {
    const justfile = 'run *words:\n  uv run -- {{words}}\nlint:\n  just run black . --check\nblack:\n  black .\n';
    assert.equal((await commands({ ...PYTHON, justfile })).lint, 'just lint');
  });

  it("keeps the option by which CI stops Maven's licence plug-in from writing", async () => {
    const files = { 'pom.xml': '', ...workflow(['mvn test -Dlicense.skip=true']) };
    assert.match((await commands(files)).test, /-Dlicense\.skip=true/);
  });
});
