import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../../support/cli';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { executions } from './support';

describe('a Ruby project', () => {
  requires('rspec --version', 'rake --version');

  it('goes to green under both Minitest and RSpec', async () => {
    const files = {
      Rakefile: "require 'rake/testtask'\nRake::TestTask.new { |task| task.pattern = 'test/*_test.rb' }\n",
      'lib/cart.rb': 'def total(price, count)\n  price + count\nend\n',
      'spec/cart_spec.rb': `require 'cart'
RSpec.describe 'a total' do
  it('of nothing') { expect(total(0, 0)).to eq(0) }
  it('of three') { expect(total(310, 3)).to eq(930) }
end
`,
      'test/cart_test.rb': `require 'minitest/autorun'
require 'cart'
class CartTest < Minitest::Test
  def test_two
    assert_equal 10, total(5, 2)
  end
end
`,
    };
    const project = await openProject(files, [
      propose('Multiply', replace('lib/cart.rb', 'price + count', 'price * count')),
    ]);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.deepEqual(
      result.checks.map(({ tests }) => tests.passed),
      [1, 2],
    );
    const failed = (await executions(project, result)).flatMap(({ failures }) => failures.map(({ id }) => id));
    assert.deepEqual([...new Set(failed)], ['CartTest#test_two', 'spec/cart_spec.rb::a total of three']);
  });
});
