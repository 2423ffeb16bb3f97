import assert from 'node:assert/strict';
import { commands, load } from './projects';
import {
  CARGO_TEST,
  CHECKOUT,
  CRATE,
  job,
  jobs,
  named,
  plan,
  PYTEST,
  PYTHON,
  scripts,
  WITH_LINTERS,
  WORKFLOW,
  workflow,
  wholeJob,
} from './workflows';

const GO = { 'go.mod': 'module shop\n', 'shop_test.go': '' };

describe('another form of a check that runs', () => {
  const reasons = async (files) => (await load(files, WITH_LINTERS)).leftOut.map(({ reason }) => reason);
  const adds = (words) => [
    `It is in the job "check" of ${WORKFLOW}, which may do more than is done here. CI adds ${words}.`,
  ];

  it('is told by what it adds, whichever of its forms has that', async () => {
    const files = { ...GO, ...workflow(['go test -v -race -bench . ./...', 'go test -tags small -cover ./...']) };
    assert.deepEqual(await reasons(files), adds('`-race`, `-bench`, `-tags small`'));
    assert.equal((await commands(files)).test, 'go test -v -count=1 ./...');
  });

  it('has the values of a matrix named together, without the one that runs here', async () => {
    const matrix = { gemfile: ['Gemfile', 'gemfiles/a.gemfile', 'gemfiles/b.gemfile'] };
    const more = { strategy: { matrix }, env: { BUNDLE_GEMFILE: '${{ matrix.gemfile }}' } };
    const files = { Gemfile: '', '.rspec': '', ...workflow(['bundle exec rspec'], more) };
    assert.deepEqual(
      await reasons(files),
      adds('`BUNDLE_GEMFILE=gemfiles/a.gemfile`, `BUNDLE_GEMFILE=gemfiles/b.gemfile`'),
    );
  });

  it("may be the project's own script", async () => {
    const files = { ...PYTHON, 'check.sh': '#!/bin/sh\npytest\nfrob verify\n', ...workflow(['./check.sh']) };
    assert.deepEqual(await reasons(files), adds('`frob verify`'));
  });

  it('has the variables that a script exports, and not those that it keeps to itself', async () => {
    const script = '#!/bin/sh\nKEPT=a\nMODE=b\nexport MODE\npytest\n';
    const files = { ...PYTHON, 'ci.sh': script, ...workflow(['pytest', './ci.sh']) };
    assert.deepEqual(await reasons(files), adds('`MODE=b`'));
  });

  it('may be a script that runs here, given more words', async () => {
    const files = {
      'composer.json': JSON.stringify({
        'require-dev': { 'phpstan/phpstan': '*' },
        scripts: { types: '@php phpstan analyse' },
      }),
      'tests.neon': '',
      ...workflow(['composer run types', 'composer run types -- --configuration=tests.neon']),
    };
    assert.deepEqual(await reasons(files), adds('`--configuration=tests.neon`'));
  });

  it('is not named if it only leaves tests out, or is the very command that runs', async () => {
    assert.deepEqual(
      await named({ ...scripts({ test: 'mocha' }), ...workflow(['npm test -- --grep slow --invert']) }),
      [],
    );
    const rakefile = "task :spec do\n  ruby 'spec/all.rb'\nend\n";
    const files = {
      Gemfile: '',
      Rakefile: rakefile,
      'spec/a_spec.rb': "require 'minitest'",
      ...workflow(['bundle exec rake spec']),
    };
    assert.deepEqual(await plan(files), [{ test: 'bundle exec rake spec' }, []]);
  });

  it('is named by its job where only the set-up differs', async () => {
    const all = { a: job(['cargo test']), b: job(['cargo test'], { 'runs-on': 'windows-latest' }) };
    assert.deepEqual(await plan({ ...CRATE, [WORKFLOW]: jobs(all) }), [CARGO_TEST, [wholeJob('b')]]);
    const beta = { ui: job(['rustup default beta', 'cargo test']) };
    assert.deepEqual(await named({ ...CRATE, [WORKFLOW]: jobs(beta) }), [wholeJob('ui')]);
  });
});

describe('a check that looks like set-up', () => {
  for (const [step, what] of [
    ['npx bundlewatch --config limits.config.json', '`npx bundlewatch --config limits.config.json`'],
    ['python setup.py check -s', '`python setup.py check -s`'],
    [{ name: 'Ensure valid XML', run: 'xmllint --valid a.xml' }, 'the step "Ensure valid XML"'],
    [{ name: 'No notes left', run: '! git grep FIXME' }, 'the step "No notes left"'],
    ['dotnet pack', '`dotnet pack`'],
    [{ name: 'Review PR', uses: 'actions/dependency-review-action@v4' }, 'actions/dependency-review-action'],
  ])
    it(`is named: ${what}`, async () => {
      const files = { ...PYTHON, 'setup.py': '', ...workflow([CHECKOUT, 'pytest', step]) };
      assert.deepEqual(await plan(files), [PYTEST, [what]]);
    });

  it('is named if it is a least coverage', async () => {
    const files = {
      ...scripts({ coverage: 'c8 report --check-coverage' }),
      ...workflow(['npm test', 'npm run coverage']),
    };
    assert.deepEqual(await named(files), ['`npm run coverage`']);
    const set = { '.c8rc.json': '{\n  "check-coverage": true\n}' };
    assert.deepEqual(await named({ ...scripts({}), ...set }), ['the least coverage that .c8rc.json asks for']);
    assert.deepEqual(await named({ ...scripts({ test: 'eslint . && c8 mocha' }), ...set }), []);
  });

  it('is named if a step gives its variable another value', async () => {
    const steps = ['echo "TOOL=cross" >> $GITHUB_ENV', '${{ env.TOOL }} test'];
    assert.match((await named({ ...CRATE, ...workflow(steps, { env: { TOOL: 'cargo' } }) })).join(), /`cross test`/);
  });
});

describe("CI's way of calling a check", () => {
  it('is taken over for doctests, with the folders that it names', async () => {
    const tox = '[testenv]\ncommands = pytest --doctest-modules {envsitepackagesdir}/shop tests\n';
    const files = { ...PYTHON, 'tox.ini': tox, 'src/shop/a.py': '', 'tests/test_a.py': '' };
    assert.deepEqual(await plan(files), [{ test: 'python3 -m pytest --doctest-modules src/shop tests' }, []]);
  });

  for (const [line, table] of [
    ['hatch run dev:all', '[tool.hatch.envs.dev.scripts]\nall = ["types"]\ntypes = "mypy {args:shop}"'],
    ['pdm run all', '[tool.pdm.scripts]\nall = { composite = ["types shop"] }\ntypes = "mypy {args}"'],
  ])
    it(`is found behind \`${line}\``, async () => {
      const files = { 'pyproject.toml': `[tool.mypy]\n${table}\n`, ...PYTHON, ...workflow(['pytest', line]) };
      assert.deepEqual(await plan(files), [{ ...PYTEST, types: 'mypy shop' }, []]);
    });

  it('is taken over for warnings that Python makes errors', async () => {
    const { checks } = await load({ ...PYTHON, ...workflow(['python -W error::BytesWarning -m pytest']) });
    assert.equal(checks[0].env.PYTHONWARNINGS, 'error::BytesWarning');
  });

  it("leaves out tox's other environments if CI names each that it wants", async () => {
    const tox = '[tox]\nenvlist = py, style\n[testenv]\ncommands = pytest\n[testenv:style]\ncommands = flake8 shop\n';
    const ran = async (line) => Object.keys((await plan({ ...PYTHON, 'tox.ini': tox, ...workflow([line]) }))[0]);
    assert.deepEqual([await ran('tox -e py'), await ran('tox')], [['test'], ['test', 'flake8']]);
  });

  it('is no reason to lint all the files where it only comments on changed lines', async () => {
    const files = { Gemfile: "gem 'rubocop'", '.rubocop.yml': '', '.rspec': '' };
    const ci = workflow([CHECKOUT, 'bundle exec rspec', { uses: 'reviewdog/action-rubocop@v2' }]);
    assert.deepEqual(await plan({ ...files, ...ci }), [{ test: 'bundle exec rspec' }, ['reviewdog/action-rubocop']]);
  });

  it('tells the check which version of its tool a hook is pinned to', async () => {
    const pinOf = async (rev, more = {}) => {
      const hooks = `repos:\n- repo: mirror\n  rev: ${rev}\n  hooks:\n  - id: mypy\n`;
      const files = {
        ...PYTHON,
        'pyproject.toml': '[tool.mypy]\nfiles = "shop"\n',
        '.pre-commit-config.yaml': hooks,
        ...more,
      };
      return (await load(files, WITH_LINTERS)).checks.find(({ command }) => command.startsWith('mypy')).asInCi?.pin;
    };
    const pin = { tool: 'mypy', version: '1.9.0', origin: '.pre-commit-config.yaml' };
    assert.deepEqual(await pinOf('1.9.0'), pin);
    assert.deepEqual(await pinOf('9f3c2ab  # frozen: v1.9.0'), pin);
    assert.equal(await pinOf('1.9.0', workflow(['pytest', 'mypy'])), undefined);
  });
});

describe('tests that the usual command would get wrong', () => {
  const crate = (name) => `[package]\nname = "${name}"\n`;
  const rakefile = (text) => ({ Gemfile: '', Rakefile: text });

  it('leave out a member of a workspace that needs a nightly compiler', async () => {
    const files = {
      'Cargo.toml': `${crate('shop')}[workspace]\n`,
      'core/Cargo.toml': crate('shop-core'),
      'play/Cargo.toml': crate('shop-play'),
      'play/src/main.rs': '#![cfg_attr(test, feature(test))]\n',
    };
    const test = (more) => ({ test: `cargo test --workspace${more} --no-fail-fast` });
    assert.deepEqual(await plan(files), [test(' --exclude shop-play'), ['shop-play in the workspace']]);
    assert.deepEqual(await plan({ ...files, 'rust-toolchain': 'nightly' }), [test(''), []]);
  });

  it('leave out a member that is only for WebAssembly', async () => {
    const files = {
      'Cargo.toml': `${crate('shop')}[workspace]\n`,
      'web/Cargo.toml': `${crate('shop-web')}[lib]\ncrate-type = ["cdylib"]\n[dependencies]\nwasm-bindgen = "1"\n`,
      'web/src/lib.rs': '',
    };
    assert.equal((await commands(files)).test, 'cargo test --workspace --exclude shop-web --no-fail-fast');
  });

  it('name an empty submodule that holds tests, though CI is not seen to fetch it', async () => {
    const modules = ['tests/data', 'art'].map((path) => `[submodule "a"]\n\tpath = ${path}\n`).join('');
    const files = { ...PYTHON, '.gitmodules': modules, ...workflow(['pytest']) };
    assert.deepEqual(await named(files), ['anything that needs tests/data']);
  });

  it('pass over a .NET test project that has none yet', async () => {
    const project = '<Project><PackageReference Include="xunit" /></Project>';
    const files = {
      'A.Tests/A.Tests.csproj': project,
      'A.Tests/CartTests.cs': '',
      'B.Tests/B.Tests.csproj': project,
      'B.Tests/GlobalUsings.cs': '',
    };
    assert.deepEqual(Object.keys(await commands(files)), ['A.Tests:test']);
  });

  it("use PHPUnit's settings among the tests", async () => {
    const files = {
      'composer.json': '{ "require-dev": { "phpunit/phpunit": "*" } }',
      'tests/phpunit.xml.dist': '',
      'tests/CartTest.php': '',
    };
    assert.deepEqual(await plan(files), [{ test: 'vendor/bin/phpunit -c tests/phpunit.xml.dist' }, []]);
  });

  it("go through Rake where the specs hold an application's own", async () => {
    const files = { ...rakefile("task spec: 'spec:all'\n"), '.rspec': '', 'spec/a_spec.rb': '' };
    assert.equal((await commands(files)).test, 'bundle exec rspec');
    assert.equal((await commands({ ...files, 'spec/dummy/spec/b_spec.rb': '' })).test, 'bundle exec rake spec');
  });

  it('run once for a gem that the task above names', async () => {
    const task = "Rake::TestTask.new do |t|\n  t.pattern = 'core/test/*_test.rb'\nend\n";
    const files = { ...rakefile(task), 'core/core.gemspec': '', 'core/test/a_test.rb': '' };
    assert.deepEqual(await plan(files), [{ test: 'bundle exec rake test TESTOPTS=-v' }, []]);
  });

  it('do without a linter that the bundle has only for an old Ruby', async () => {
    const files = {
      ...rakefile('RSpec::Core::RakeTask.new\nRuboCop::RakeTask.new\ntask default: %i[spec rubocop]\n'),
      Gemfile: "gem 'rubocop', platforms: %i[ruby_22]\n",
      '.rspec': '',
      '.rubocop.yml': '',
      ...workflow(['bundle exec rake']),
    };
    assert.deepEqual(await commands(files), { test: 'bundle exec rspec' });
  });

  it('do without a step that reinstalls the dependencies', async () => {
    assert.equal(
      (await commands(scripts({ unit: 'mocha', test: 'npm run unit && cost-of-modules' }))).test,
      'npm run unit',
    );
  });

  it("are not taken to run in a recipe that only searches the tests' folder", async () => {
    const makefile = 'FILES := $(shell find lib test)\ntest:\n\tpytest --runslow\nstyle: $(FILES)\n\tfrob check\n';
    const { leftOut } = await load({ ...PYTHON, Makefile: makefile, ...workflow(['pytest', 'make style']) });
    assert.deepEqual(
      leftOut.map(({ what }) => what),
      ['`make style`'],
    );
    assert.equal(leftOut[0].reason, `It is in the job "check" of ${WORKFLOW}, which may do more than is done here.`);
  });
});

describe('what a name or a folder says of a check', () => {
  it('does not take a compiler for run because tests that need none are', async () => {
    assert.deepEqual(await plan({ ...scripts({}), ...workflow(['npm test', 'npx tsc']) }), [
      { test: 'npm test' },
      ['`npx --no-install tsc`'],
    ]);
  });

  it('runs the suite that only has a folder of integration tests too, and not that for a browser', async () => {
    const all = {
      test: 'npm run test-node && npm run test-headless',
      'test-node': 'mocha test/ integration/',
      'test-headless': 'mochify',
    };
    assert.deepEqual(await commands({ ...scripts(all), ...workflow(['npm run test-node']) }), {
      'test-node': 'npm run test-node',
    });
  });

  it('gives a type checker the folder that a script does, whatever the script does afterwards', async () => {
    const script = '#!/bin/sh\nmypy --pretty shop\nmkdir empty\ncd empty\npytest\n';
    const files = {
      ...PYTHON,
      'pyproject.toml': '[tool.mypy]\n',
      'shop/a.py': '',
      'ci.sh': script,
      ...workflow(['./ci.sh']),
    };
    assert.equal((await plan(files))[0].types, 'mypy --pretty shop');
  });

  it('keeps the task that gives RuboCop only some files', async () => {
    const rakefile = "RuboCop::RakeTask.new do |task|\n  task.patterns = ['lib']\nend\n";
    const files = {
      Gemfile: "gem 'rubocop'",
      '.rubocop.yml': '',
      Rakefile: rakefile,
      ...workflow(['bundle exec rake rubocop']),
    };
    assert.deepEqual(await plan(files), [{ lint: 'bundle exec rake rubocop' }, []]);
  });

  it('does not look at a package that its own script builds first', async () => {
    const files = scripts({ build: 'tsup', exports: 'npm run build && npm run shape', shape: 'attw --pack .' });
    assert.deepEqual(await commands({ ...files, ...workflow(['npm test', 'npm run exports']) }), { test: 'npm test' });
  });

  it('passes over a step for a value that its matrix does not have', async () => {
    const steps = ['pytest', { run: 'frob check', if: "matrix.set == 'lowest'" }];
    const namedWith = (set) => named({ ...PYTHON, ...workflow(steps, { strategy: { matrix: { set } } }) });
    assert.deepEqual([await namedWith(['locked']), await namedWith(['locked', 'lowest'])], [[], ['`frob check`']]);
  });
});
