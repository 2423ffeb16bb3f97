import assert from 'node:assert/strict';
import { counts, failure, idsOf, placeOf, read, replay } from '../checks/support';
import { load } from '../config/projects';
import { advice, assertProtected, checksOf, focused, listed } from './support';

const SPEC = 'spec/price_spec.rb';

describe('Ruby', () => {
  it('leaves out the prerequisite that would write a tracked file anew', async () => {
    const Rakefile =
      'file "API.md" => "a.rb" do\n  write\nend\nRake::TestTask.new(:unit)\ntask test: %w[API.md unit]\n';
    const commandWith = async (files) => (await load({ Rakefile, ...files })).checks[0].command;
    assert.equal(await commandWith({ 'API.md': '' }), 'rake unit TESTOPTS=-v');
    assert.equal(await commandWith({}), 'rake test TESTOPTS=-v');
  });

  it('compiles first where a bare `rake` does', async () => {
    const Rakefile = 'Rake::TestTask.new\nRake::ExtensionTask.new("shop")\ntask default: %i[compile test]\n';
    assert.equal((await load({ Rakefile })).checks[0].command, 'rake compile test TESTOPTS=-v');
  });

  it("runs a gem's specs once where the pattern above takes them in", async () => {
    const gem = { 'cart/cart.gemspec': '', 'cart/spec/a_spec.rb': '' };
    const folders = async (rspec) => (await load({ ...gem, '.rspec': rspec })).checks.map(({ cwd }) => cwd);
    assert.deepEqual(await folders("--pattern '*/spec/**_spec.rb'"), ['.']);
    assert.deepEqual(await folders('--color'), ['.', 'cart']);
  });

  it('finds its linter in a file that the Gemfile takes in', async () => {
    const files = { Gemfile: 'eval_gemfile "Gemfile.tools"\n', 'Gemfile.tools': 'gem "rubocop"', '.rubocop.yml': '' };
    assert.equal((await load(files)).checks[0].command, 'bundle exec rubocop');
  });

  it('starts RSpec itself where its Rake task passes whatever fails', async () => {
    const Rakefile = 'RSpec::Core::RakeTask.new(:spec) do |t|\n  t.fail_on_error = false\nend\n';
    assert.equal((await load({ Rakefile, 'spec/a_spec.rb': '' })).checks[0].command, 'rspec');
  });

  describe('from recordings of the real tools', () => {
    for (const name of ['rspec.progress', 'rspec.documentation']) {
      it(`reads ${name}`, async () => {
        const result = await replay(name);
        assert.deepEqual(result.tests, counts(1, 4, 1));
        assert.deepEqual(listed(result), [
          `test ${SPEC}::Price has a first at ${SPEC}:10`,
          `test ${SPEC}::Price is exact at ${SPEC}:13`,
          `test ${SPEC}::Price.double doubles five at ${SPEC}:7`,
          `test ${SPEC}::Price behaves like a number is even at ${SPEC}:16`,
        ]);
        assert.deepEqual(result.failures[0].frames.map(placeOf), ['lib/price.rb:7', `${SPEC}:10`]);
        assert.match(result.failures[2].message, /expected: 10\s+got: 7/);
        assert.equal(focused(result, 'rspec {tests}'), `rspec ${SPEC}`);
      });
    }

    it('reads a spec file that does not load', async () => {
      const result = await replay('rspec.broken');
      assert.deepEqual(listed(result), ['load broken/a_spec.rb at broken/a_spec.rb:2']);
      assert.match(result.failures[0].message, /undefined method `triple'/);
      assert.equal(focused(result, 'rspec {tests}'), undefined);
    });

    for (const name of ['minitest.plain', 'minitest.verbose', 'minitest.rails-reporter']) {
      it(`reads ${name}`, async () => {
        const result = await replay(name);
        assert.deepEqual(result.tests, counts(1, 3, 1));
        assert.deepEqual(listed(result).sort(), [
          'test PriceTest#test_first at test/price_test.rb:14',
          'test PriceTest#test_five at test/price_test.rb:10',
          'test a price#is odd (at times) at test/words_test.rb:4',
        ]);
        assert.equal(failure(result, 'PriceTest#test_five').message, 'Expected: 10\n  Actual: 7');
        assert.match(focused(result, 'rake test TEST={tests}'), /^rake test TEST='\{test\/\w+\.rb,test\/\w+\.rb\}'$/);
      });
    }

    for (const name of ['minitest.verbose', 'rails.verbose']) {
      it(`names the tests that did not fail in ${name}`, async () => {
        const others = (await replay(name)).cases.filter(({ status }) => status !== 'failed');
        assert.deepEqual(others.map(({ id, status, file }) => `${id} ${status} ${file}`).sort(), [
          'PriceTest#test_two passed test/price_test.rb',
          'PriceTest#test_yen skipped test/price_test.rb',
        ]);
      });
    }

    for (const name of ['testunit.plain', 'testunit.verbose']) {
      it(`reads ${name}`, async () => {
        const result = await replay(name);
        assert.deepEqual(result.tests, counts(2, 3, 1));
        assert.deepEqual(listed(result), [
          'test PriceTest#test_first at test/price_test.rb:14',
          'test PriceTest#test_five at test/price_test.rb:10',
          'test WordsTest::a price#test: is odd: at times at test/words_test.rb:6',
        ]);
        assert.equal(failure(result, 'PriceTest#test_five').message, '<10> expected but was\n<7>');
        assert.match(failure(result, 'PriceTest#test_first').message, /^IndexError: index 0 outside/);
        assert.equal(
          focused(result, 'rake test TEST={tests}'),
          "rake test TEST='{test/price_test.rb,test/words_test.rb}'",
        );
      });
    }

    it('names the tests that did not fail in testunit.verbose', async () => {
      const others = (await replay('testunit.verbose')).cases.filter(({ status }) => status !== 'failed');
      assert.deepEqual(others.map(({ id, status, file }) => `${id} ${status} ${file}`).sort(), [
        'PriceTest#test_two passed test/price_test.rb',
        'PriceTest#test_yen skipped test/price_test.rb',
        'WordsTest::a price#test: is noted passed test/words_test.rb',
      ]);
    });

    it('reads Rails', async () => {
      const result = await replay('rails.plain');
      assert.deepEqual(result.tests, counts(1, 2, 1));
      assert.equal(placeOf(failure(result, 'PriceTest#test_first').frames[0]), 'app/models/price.rb:7');
      assert.equal(focused(result, 'bin/rails test {tests}'), 'bin/rails test test/price_test.rb');
    });

    it('places an error that stops Minitest from starting', async () => {
      assert.deepEqual(listed(await replay('minitest.broken')), ['output output at broken/a_test.rb:3']);
    });

    for (const name of ['rubocop.progress', 'rubocop.emacs']) {
      it(`reads ${name}`, async () => {
        const { failures } = await replay(name, { kind: 'lint' });
        assert.deepEqual(
          failures.map((it) => `${placeOf(it)} ${it.rule}`),
          ['lib/a.rb:2 Lint/UselessAssignment', 'lib/a.rb:3 Style/StringLiterals', 'lib/b.rb:2 Lint/Syntax'],
        );
      });
    }

    it('blames the machine for a gem that Bundler lacks, and not for a require that fails', async () => {
      const said =
        "Could not find gem 'money' in locally installed gems.\nRun `bundle install` to install missing gems.\n";
      assert.equal(
        await advice(await read(said, { files: { Gemfile: '' }, exitCode: 7 })),
        'The dependency money is not installed. Run `bundle install`.',
      );
      assert.equal(await advice(await replay('rspec.missing')), undefined);
      const env = { BUNDLE_GEMFILE: 'gemfiles/a.gemfile' };
      assert.match(await advice(await read(said, { env, exitCode: 7 })), /--gemfile gemfiles\/a.gemfile`/);
    });
  });

  it('gives an example with no title one id, however it fails', async () => {
    const said = (title) =>
      `Failures:\n\n  1) ${title}\n     no\n\n1 example, 1 failure\n\nrspec ./${SPEC}:2 # ${title}\n`;
    for (const title of ['Price ', 'Price is expected to eq #<Money:0x0001>'])
      assert.deepEqual(idsOf((await read(said(title), { files: { [SPEC]: '' } })).failures), [`${SPEC}::Price`]);
  });

  const GEMFILE = { Gemfile: "gem 'rake'\n" };
  const TEST = { 'test/a_test.rb': '' };
  const cases = {
    'RSpec with no Gemfile': [{ '.rspec': '' }, ['rspec | rspec {tests}']],
    'RSpec behind a plain task, and a declared RuboCop': [
      {
        Gemfile: 'gemspec\n',
        'a.gemspec': "spec.add_development_dependency 'rubocop'\n",
        Rakefile: 'RSpec::Core::RakeTask.new(:spec)\ntask test: :spec\n',
        '.rubocop.yml': '',
        [SPEC]: '',
      },
      ['bundle exec rspec | bundle exec rspec {tests}', 'bundle exec rubocop | bundle exec rubocop -a {files}'],
    ],
    'a task that sets RSpec up': [
      { ...GEMFILE, Rakefile: "RSpec::Core::RakeTask.new do |t|\n  t.pattern = 'a/*.rb'\nend\n", [SPEC]: '' },
      ['bundle exec rake spec'],
    ],
    "Rake's test task": [
      { ...GEMFILE, ...TEST, Rakefile: "Rake::TestTask.new do |t|\n  t.libs << 'test'\nend\n" },
      ['bundle exec rake test TESTOPTS=-v | bundle exec rake test TESTOPTS=-v TEST={tests}'],
    ],
    "Minitest's test task": [{ ...TEST, Rakefile: 'Minitest::TestTask.create\n' }, ['rake test A=-v']],
    'another test task that the default one runs': [
      {
        ...TEST,
        Rakefile:
          'Rake::TestTask.new\nRake::TestTask.new(:more)\nRake::TestTask.new(:slow)\ntask default: [:test, :more]\n',
      },
      [
        'rake test TESTOPTS=-v | rake test TESTOPTS=-v TEST={tests}',
        'rake more TESTOPTS=-v | rake more TESTOPTS=-v TEST={tests}',
      ],
    ],
    'a default test task of another name': [
      { ...TEST, Rakefile: 'Minitest::TestTask.create(:units)\ntask default: :units\n' },
      ['rake units A=-v'],
    ],
    'Rails with both kinds of tests': [
      { ...GEMFILE, ...TEST, 'bin/rails': '', [SPEC]: '' },
      ['bin/rails test -v | bin/rails test -v {tests}', 'bundle exec rspec | bundle exec rspec {tests}'],
    ],
    'Standard, against its own setting': [
      { Gemfile: "gem 'standard'\n", '.standard.yml': 'fix: true\n' },
      ['bundle exec standardrb --no-fix | bundle exec standardrb --fix {files}'],
    ],
    'no linter from an optional group': [
      { Gemfile: "group :tools, optional: true do\n  gem 'rubocop'\nend\n", '.rubocop.yml': '', '.rspec': '' },
      ['bundle exec rspec | bundle exec rspec {tests}'],
    ],
    'no task that corrects on the way': [
      {
        Gemfile: "gem 'rubocop'\n",
        '.rubocop.yml': '',
        Rakefile: "Rake::TestTask.new\ntask test: 'rubocop:autocorrect'\n",
      },
      ['bundle exec rubocop | bundle exec rubocop -a {files}'],
    ],
  };
  for (const [name, [files, expected]] of Object.entries(cases))
    it(`detects ${name}`, async () => assert.deepEqual(await checksOf(files), expected));

  it('does not take one test task for another that CI runs', async () => {
    const { leftOut } = await load({
      ...TEST,
      Rakefile: 'Rake::TestTask.new\nRake::TestTask.new(:slow)\n',
      '.github/workflows/ci.yml':
        'on: push\njobs:\n  test:\n    steps:\n      - run: rake test\n      - run: rake slow\n',
    });
    assert.match(JSON.stringify(leftOut), /rake slow/);
  });

  it('protects tests and what steers them', () =>
    assertProtected({
      tests: 'spec/support/a.rb lib/a_spec.rb test/test_helper.rb features/support/env.rb features/pay.feature',
      config: `.rspec .rspec-local Rakefile .rubocop.yml .rubocop_todo.yml .standard.yml .simplecov a.gemspec Gemfile
        lib/minitest/quiet_plugin.rb`,
      source: 'lib/inspect.rb app/models/contest.rb lib/rubocop.rb',
    }));
});
