import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../../support/cli';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { executions } from './support';

const member = (name, body) => ({
  [`${name}/total.go`]: `package ${name}\n\nfunc Total(price, count int) int {\n\treturn ${body}\n}\n`,
  [`${name}/total_test.go`]: `package ${name}

import "testing"

func TestTotal(t *testing.T) {
\tif got := Total(310, 3); got != 930 {
\t\tt.Errorf("got %d, want 930", got)
\t}
}
`,
});

describe('a Go module', function () {
  this.timeout(400_000);
  requires('go version');

  it('goes from a compile error, through a failing test, to green', async () => {
    const files = {
      'go.mod': 'module example.com/shop\n\ngo 1.20\n',
      ...member('cart', 'price * amount'),
      ...member('quote', 'price * count'),
    };
    const project = await openProject(files, [
      propose('Use the count', replace('cart/total.go', 'price * amount', 'price + count')),
      propose('Multiply', replace('cart/total.go', 'price + count', 'price * count')),
    ]);

    const result = await project.run();

    assertOutcome(result, 'green');
    assert.match(project.requests[0].text, /undefined: amount/);
    assert.match(project.requests[1].latest, /got 313, want 930/);
    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
    const places = (await executions(project, result)).flatMap(({ failures }) =>
      failures.map(({ kind, file, line }) => `${kind} ${file}:${line}`),
    );
    assert.deepEqual([...new Set(places)], ['load cart/total.go:4', 'test cart/total_test.go:7']);
  });
});
