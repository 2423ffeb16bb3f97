import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../../support/cli';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { executions } from './support';

const files = {
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': 'pub mod cart;\n',
  'src/cart.rs': `pub fn total(price: u32, count: u32) -> u32 {
    price + count
}

#[cfg(test)]
mod tests {
    #[test]
    fn multiplies() {
        assert_eq!(super::total(310, 3), 930);
    }
}
`,
  'tests/outside.rs': '#[test]\nfn two_twos() {\n    assert_eq!(shop::cart::total(2, 2), 4);\n}\n',
};

describe('a Cargo crate', function () {
  this.timeout(400_000);
  requires('cargo --version');

  it('finds a failing test in its module, and counts every target', async () => {
    const project = await openProject(files, [
      propose('Multiply', replace('src/cart.rs', 'price + count', 'price * count')),
    ]);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.equal(project.requests.length, 1);
    assert.match(project.requests[0].text, /left: 313/);
    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
    const [{ failures }] = await executions(project, result);
    assert.deepEqual(
      failures.map(({ name, file, line }) => [name, file, line]),
      [['cart::tests::multiplies', 'src/cart.rs', 9]],
    );
  });
});
