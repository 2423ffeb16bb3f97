// The runners whose console names only the tests that fail, and whose reports must use the same ids.
import assert from 'node:assert/strict';
import { samples } from '../../fixtures/output/samples.mjs';
import { requires } from '../../support/requires';
import { idsOf, replay, site } from '../../unit/checks/support';

const others = ({ cases }) =>
  cases
    .filter(({ status }) => status !== 'failed')
    .map(({ id, status }) => `${id} ${status}`)
    .sort();

describe('tests named by a report', () => {
  requires('rspec --version', 'phpunit --version', 'composer --no-interaction --version');

  it("are RSpec's, beside the format that the project chose", async () => {
    const { run, seen } = await site({ ...samples.rspec.files, '.rspec': '--format documentation\n' });
    const result = await run({ command: 'rspec' });
    assert.deepEqual(others(result), [
      'spec/price_spec.rb::Price knows yen skipped',
      'spec/price_spec.rb::Price.double doubles two passed',
    ]);
    assert.deepEqual(idsOf(result.failures), idsOf((await replay('rspec.progress')).failures));
    assert.match(seen.log, /^ {4}doubles two$/m);
  });

  it("are PHPUnit's, through a Composer script, and a risky one has not failed", async () => {
    const { run } = await site({ ...samples.phpunit.files, 'composer.json': '{ "scripts": { "test": "phpunit" } }' });
    const result = await run({ command: 'composer --no-interaction test' });
    assert.deepEqual(
      others(result).map((line) => line.replace('Shop\\Tests\\PriceTest::', '')),
      ['testMany with data set #0 passed', 'testNothing passed', 'testTwo passed', 'testYen skipped'],
    );
    assert.deepEqual(idsOf(result.failures), idsOf((await replay('phpunit.plain')).failures));
  });
});
