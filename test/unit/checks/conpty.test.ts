// ConPTY does not pass a program's output on: it paints a window. These streams follow the rules of its renderer.
import assert from 'node:assert/strict';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { WINDOW } from '../../../src/backends/backend';
import { Screen } from '../../../src/checks/output/screen';
import { ScrollingView } from '../../../src/checks/output/scrolling-view';
import { read, recording, replay } from './support';

const { cols, rows } = WINDOW;
const OPENING = '\x1b[?9001h\x1b[?1004h\x1b[?25l\x1b[2J\x1b[m\x1b[H\x1b]0;C:\\Windows\\system32\\cmd.exe\x07\x1b[?25h';

function shown(output: string, size = output.length) {
  const screen = new Screen();
  return [...output.match(new RegExp(`[^]{1,${size}}`, 'gu')).flatMap((it) => screen.write(it)), ...screen.end()];
}

/** Paints `lines`, and repaints the whole window after each of those whose index is in `repaints`. */
function painted(lines: string[], repaints: number[] = []) {
  const window = [];
  let output = OPENING;
  lines.forEach((line, index) => {
    const pieces = line.match(new RegExp(`.{1,${cols}}`, 'g')) ?? [''];
    pieces.forEach((text, part) => {
      const scrolls = window.push({ text, goesOn: part < pieces.length - 1 }) > rows;
      if (scrolls) window.shift();
      if (part) output += scrolls ? `\r\n\x1b[${rows - 1};${cols}H${pieces[part - 1].at(-1)}${text}` : text;
      else if (scrolls) output += `\r\n${text}`;
      // Blank rows and indentation are skipped, not written.
      else if (text) output += `\x1b[${window.length};${text.search(/\S|$/) + 1}H${text.trimStart()}`;
      else if (window.length === rows) output += `\x1b[${rows};1H`;
    });
    if (!repaints.includes(index)) return;
    const again = window.map(({ text, goesOn }) =>
      goesOn ? text : `${text}${text.length < cols ? '\x1b[K' : ''}\r\n`,
    );
    output += `\x1b[H${again.join('').slice(0, -2)}`;
  });
  return output;
}

describe("ConPTY's output", () => {
  it('keeps blank lines and indentation that were skipped by placing the cursor', () => {
    assert.deepEqual(shown(`${OPENING}one\x1b[3;3Htwo\x1b[4Cthree`), ['one', '', '  two    three']);
    assert.deepEqual(shown('one\r\n\x1b[3;3Htwo\nthree'), ['one', '', '  two', '     three']);
  });

  it('counts a repainted row once, with what the repaint changed', () => {
    assert.deepEqual(shown('a\r\nb\r\n\x1b[Ha\x1b[K\r\nb\x1b[K\r\nc'), ['a', 'b', 'c']);
    assert.deepEqual(shown(`${OPENING}0 passed, and running\r\nb\x1b[H7\x1b[7C\x1b[13X\x1b[3;1H`), ['7 passed', 'b']);
  });

  it('counts a wide character as two columns', () => {
    const line = `${'試験🙂'.repeat(30)}end`;
    assert.deepEqual(shown(`${OPENING}${line}\x1b[4;1Hnext`), [line, '', 'next']);
  });

  it('gives back any lines, however they wrap, scroll, are repainted and arrive', () => {
    const length = fc.oneof(fc.nat(30), fc.constantFrom(0, cols - 3, cols, 2 * cols), fc.nat(4 * cols));
    const lengths = fc.array(length, { maxLength: 120, size: 'max' });
    const property = fc.property(lengths, fc.array(fc.nat(120)), fc.integer({ min: 1, max: 900 }), (all, at, size) => {
      const lines = [...all.map((count, index) => `  ${index} abc`.repeat(count).slice(0, count).trimEnd()), 'end'];
      assert.deepEqual(shown(painted(lines, at), size), lines);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  for (const name of ['node.spec', 'jest.all', 'vitest.all', 'pytest.plain', 'go.verbose']) {
    it(`has the counts and failures of ${name}`, async () => {
      const { output, ...rest } = recording(name);
      const [plain, inConsole] = [await replay(name), await read(painted(shown(output), [5, 45]), rest)];
      assert.deepEqual(inConsole.tests, plain.tests);
      assert.deepEqual(inConsole.failures, plain.failures);
    });
  }

  it('loses no results to a test that clears the screen', () => {
    for (const clear of ['\x1b[1;1H\x1b[0J', '\x1b[H\x1b[2J\x1b[3J', '\x1b[2J\x1b[3J\x1b[H'])
      assert.deepEqual(shown(`not ok 1\r\n${clear}ok 2\r\n`), ['not ok 1', 'ok 2']);
  });

  it("is shown without wiping the user's terminal, renaming it or going back over it", () => {
    const long = 'x'.repeat(cols);
    const view = new ScrollingView();
    const chunks = [...OPENING, '\x1b[31mone\x1b[3;', `3Htwo\r\n${long}\r\n\x1b[${rows - 1};${cols}Hxy`];
    const text = chunks.map((chunk) => view.write(chunk)).join('');
    assert.equal(stripVTControlCharacters(text), `one\r\ntwo\r\n${long}y`);
    assert.ok(text.includes('\x1b[31m'));
    assert.doesNotMatch(text, /\[[\d;]*[HJ]|9001|cmd\.exe/);
  });
});
