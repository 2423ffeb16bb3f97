import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../../support/cli';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { executions } from './support';

describe('a PHP project', () => {
  requires('phpunit --version', 'composer --no-interaction --version');

  it('goes to green through its Composer script', async () => {
    const files = {
      'composer.json': '{ "scripts": { "test": "phpunit" } }\n',
      'phpunit.xml':
        '<phpunit cacheResult="false"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>\n',
      'src/cart.php': '<?php\nfunction total($price, $count) {\n    return $price + $count;\n}\n',
      'tests/CartTest.php': `<?php require __DIR__ . '/../src/cart.php';
class CartTest extends PHPUnit\\Framework\\TestCase {
    function testNothing() { $this->assertSame(0, total(0, 0)); }
    function testThree() { $this->assertSame(930, total(310, 3)); }
}
`,
    };
    const project = await openProject(files, [
      propose('Multiply', replace('src/cart.php', '$price + $count', '$price * $count')),
    ]);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.match(project.requests[0].text, /313 is identical to 930/);
    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
    const [first] = await executions(project, result);
    assert.deepEqual(
      first.failures.map(({ id, file, line }) => `${id} ${file}:${line}`),
      ['CartTest::testThree tests/CartTest.php:4'],
    );
  });
});
