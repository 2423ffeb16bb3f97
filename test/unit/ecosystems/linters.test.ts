import assert from 'node:assert/strict';
import { idsOf, placeOf, read, replay } from '../checks/support';

const ODD = 'src/(shop)/[id] é';
const FORMATTED = [`${ODD}.js:undefined format`, `${ODD}.ts:undefined format`, 'src/bad.js:1 undefined'];
const RUFF = ['shop/a.py:1 F401', 'shop/a.py:2 F401', 'shop/a.py:10 F821'];
const MYPY = ['shop/a.py:6 return-value', 'shop/a.py:9 arg-type'];
const TSC = [`${ODD}.ts:1 TS2322`, `${ODD}.ts:4 TS2345`];

describe('linters, from recordings of the real tools', () => {
  const expected = {
    'lint.eslint': [`${ODD}.js:1 no-var`, 'src/a.js:1 no-var', 'src/a.js:2 no-var', 'src/bad.js:1 undefined'],
    'lint.warnings': [],
    'lint.max-warnings': ['src/warned.js:1 eqeqeq'],
    'lint.tsc': TSC,
    'lint.tsc-pretty': TSC,
    'lint.prettier': FORMATTED,
    'lint.prettier-list': FORMATTED,
    'pylint.ruff': RUFF,
    'pylint.ruff-concise': RUFF,
    'pylint.ruff-format': ['shop/a.py:9 unformatted'],
    'pylint.mypy': MYPY,
    'pylint.mypy-columns': MYPY,
    'go.vet': ['bare/bare.go:3 undefined', 'broken/broken.go:3 undefined'],
    'go.gofmt': ['bare/bare.go:undefined format'],
    'cargo.clippy': [
      'crates/unit-price/src/lib.rs:5 undefined',
      'crates/unit-price/src/lib.rs:6 clippy::needless_return',
    ],
    'cargo.warnings': [],
    'cargo.fmt': ['crates/stock/src/lib.rs:undefined format'],
  };
  for (const [name, places] of Object.entries(expected)) {
    it(`reads ${name}`, async () => {
      const { failures } = await replay(name, { kind: 'lint' });
      assert.deepEqual(
        failures.map((it) => `${it.kind} ${placeOf(it)} ${it.rule}`),
        places.map((it) => `diagnostic ${it}`),
      );
    });
  }

  it('does not take go vet for a test runner, whose silence would be suspect', async () => {
    assert.deepEqual((await replay('go.vet')).runners, ['go compiler']);
  });

  const files = { 'src/a.zig': '' };

  it('names a diagnostic by file, rule and message, and lists each repeat', async () => {
    const said = (line) => `src/a.zig:${line}:2: error: already defined on line ${line - 1} [-Wtwice]\n`;
    const { failures } = await read(said(4) + said(9), { files });
    assert.deepEqual(idsOf(failures), Array(2).fill('src/a.zig::-Wtwice::error: already defined on line'));
    assert.deepEqual(failures.map(placeOf), ['src/a.zig:4', 'src/a.zig:9']);
  });

  it("does not take rustc's underlining for a label", async () => {
    const output = 'error[E0061]: too few\n --> src/a.rs:1:4\n  |\n1 | fn net(a: u8) {}\n  |    ^^^   -----\n\n';
    assert.equal((await read(output, { files: { 'src/a.rs': '' } })).failures[0].message, 'too few');
  });

  it('takes no frame, remark or unknown file for a diagnostic', async () => {
    const output = '    at run (src/a.zig:1:2)\nsrc/a.zig:1:2: note: see here\nexample.com:80:1: is down\n';
    assert.deepEqual(idsOf((await read(output, { files })).failures), ['output']);
  });

  it('finds nothing wrong in a check that passed', async () => {
    assert.deepEqual((await read('src/a.zig:1:2: could be shorter\n', { files, exitCode: 0 })).failures, []);
    assert.deepEqual((await replay('lint.tsc', { exitCode: 0 })).failures, []);
  });
});
