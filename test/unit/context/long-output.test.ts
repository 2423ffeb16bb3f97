import assert from 'node:assert/strict';
import { runReadTool } from '../../../src/context/read-tools';
import { assertHas, assertLacks, briefOn, failing, failure, readerOf, use } from './support';

const problems = (count, about) =>
  Array.from({ length: count }, (_, n) => failure(`src/m${n % 50}.py`, n + 1, { kind: 'diagnostic', ...about(n) }));

describe('a long list of problems', () => {
  it('is told as every rule, with its count and an example', async () => {
    const failures = problems(900, (n) => ({ rule: n === 777 ? 'RARE1' : `R${n % 60}`, message: `Name n${n} is bad` }));
    const { text } = await briefOn({}, { failing: failing(failures) });
    assertHas(text, '900 problems in 50 files', '1 × RARE1, as src/m27.py:778: Name n777 is bad', 'read_output');
    for (let rule = 0; rule < 60; rule++) assertHas(text, ` × R${rule}, as `);
  });

  it('is grouped by code or by wording where the tool names no rule', async () => {
    const messages = [
      (n) => `E501 line too long (${n})`,
      (n) => `undefined: name${n}`,
      (n) => `"pkg${n}" imported and not used`,
    ];
    const { text } = await briefOn({}, { failing: failing(problems(600, (n) => ({ message: messages[n % 3](n) }))) });
    assertHas(text, '200 × E501,', '200 × undefined: …,', '200 × … imported and not used,');
  });

  it('shows none that are in hidden files', async () => {
    const failures = ['held/a.py', 'b.py'].map((file) =>
      failure(file, 1, { kind: 'diagnostic', message: `in ${file}` }),
    );
    const excerpt = 'b.py:1: in b.py\nheld/a.py:1: bad\n  answer = 42\n2 errors';
    const { text } = await briefOn(
      { 'held/a.py': '' },
      { failing: failing(failures, { excerpt }) },
      { hidden: ['held/**'] },
    );
    assertHas(text, 'in b.py', '1 problem in files that you may not see');
    assertLacks(text, 'held/', 'answer');
  });
});

describe('read_output', () => {
  async function read(output, input, files = {}) {
    const reader = await readerOf(files, { hidden: ['app/held/**'] });
    const outputs = {
      checks: [{ name: 'lint', cwd: 'app' }],
      outputOf: async () => output?.replaceAll('ROOT', reader.root),
    };
    const call = { type: 'tool-call', id: 'call', name: 'read_output', input: { check: 'lint', ...input } };
    return (await runReadTool(call, reader, new AbortController().signal, outputs)).text;
  }
  const LONG = Array.from({ length: 1000 }, (_, n) => `line ${n + 1}\n`).join('');

  it('pages, with or without a pattern', async () => {
    assertHas(await read(LONG, {}), 'lines="1-400 of 1000"', 'line 400\n</output>\nGo on with start_line 401.');
    assert.match(await read(LONG, { start_line: 999 }), /\nline 999\nline 1000\n<\/output>$/);
    assertHas(
      await read(LONG, { pattern: 'line', start_line: 101 }),
      '101: line 101',
      '500 more match. Go on with start_line 501.',
    );
  });

  it('gives a match the file that is named above or below it', async () => {
    assertHas(
      await read('ROOT/a.js\n  1:1 no-var\n  2:1 eqeqeq\n', { pattern: 'eqeqeq' }),
      '\n1: a.js\n3:   2:1 eqeqeq\n',
    );
    assertHas(
      await read('F401 unused\n --> a.py:1:8\n  |\n', { pattern: 'F401' }),
      '1: F401 unused\n2:  --> a.py:1:8\n<',
    );
  });

  it('has nothing about hidden files, and no secret', async () => {
    const output =
      'F841 answer is unused\n --> held/a.py:1:1\n  |\n1 | answer = 42\n\nF401 in process.env Zk2Xv7Lp4q\n --> b.py:1:1\nROOT/app/held/a.py\n  1:1 answer\n';
    const files = { 'app/held/a.py': '', '.env': 'TOKEN=Zk2Xv7Lp4q\n' };
    assert.match(await read(output, {}, files), />\nF401 in process.env \[masked\]\n --> b.py:1:1\n</);
    assert.equal(await read(output, { pattern: 'answer|Zk2' }, files), 'No line matches.');
  });

  it('knows a hidden file by a path with backslashes', async () => {
    const output = 'held\\a.py:1: answer is unused\n  1 | answer = 42\nb.py:1: bad\n';
    assert.match(await read(output, {}, { 'app/held/a.py': '' }), />\nb.py:1: bad\n</);
  });

  it('explains a check that cannot be read', async () => {
    assert.match(await read(LONG, { check: 'held-out' }), /Use one of "lint"/);
    assert.match(await read(undefined, {}), /no output of "lint" yet/);
    assert.match(await read(LONG, { start_line: 2000 }), /has 1,?000 lines/);
  });
});

describe('a file that does not load', () => {
  const loadError = (file, message) => ({
    failing: failing([failure(file, undefined, { kind: 'load', name: file, message })]),
  });

  it('brings the test that the error names, and not its neighbours', async () => {
    const python = Array.from({ length: 3000 }, (_, n) => `def test_case_${n}():\n    assert body_${n}_here\n`).join(
      '\n\n',
    );
    const { text } = await briefOn({ 'test_a.py': python }, loadError('test_a.py', 'In test_case_2710: no argument'));
    assertHas(text, 'body_2710_here');
    assertLacks(text, 'body_271_here');
    const script = Array.from({ length: 3000 }, (_, n) => `test('adds ${n} up', () => {\n  body${n}();\n});\n`).join(
      '\n',
    );
    assertHas(
      (await briefOn({ 'a.test.js': script }, loadError('a.test.js', 'Duplicate title: adds 2900 up'))).text,
      'body2900()',
    );
  });
});

describe('a file with bulk data', () => {
  it('is sent and read as its code, however large the data', async () => {
    const files = { 'a.js': `const ICON = 'data:image/png;base64,${'aB3/'.repeat(400_000)}';\nbroken();\n` };
    const { text } = await briefOn(files, { failing: failing([failure('a.js', 2)]) });
    for (const shown of [text, (await use(await readerOf(files), 'read_file', { path: 'a.js' })).text])
      assertHas(shown, "base64,[1600000 characters hidden]';\nbroken();");
  });
});
