import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../../support/cli';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';

describe('a Deno project', () => {
  requires('deno --version');

  it('goes from a type error, through a failing test, to green', async () => {
    const files = {
      'deno.json': '{ "tasks": { "test": "deno test" }, "lint": {} }\n',
      'cart.ts': 'export const total = (price: number, count: number): number => price * amount;\n',
      'cart_test.ts': `import { total } from "./cart.ts";
Deno.test("three", () => {
  if (total(310, 3) !== 930) throw new Error(\`got \${total(310, 3)}\`);
});
`,
    };
    const project = await openProject(files, [
      propose('Use the count', replace('cart.ts', 'price * amount', 'price + count')),
      propose('Multiply', replace('cart.ts', 'price + count', 'price * count')),
    ]);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.match(project.requests[0].text, /Cannot find name 'amount'/);
    assert.match(project.requests[1].latest, /got 313/);
    assert.deepEqual(
      result.checks.map(({ name, tests }) => [name, tests?.passed]),
      [
        ['test', 1],
        ['lint', undefined],
      ],
    );
  });
});
