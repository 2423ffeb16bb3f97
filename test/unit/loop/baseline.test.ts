import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Baseline } from '../../../src/loop/verify/baseline';
import { followDiagnostics } from '../../../src/loop/verify/follow-diagnostics';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder, writeFiles } from '../../support/folders';
import { change, failing, resultOf } from './support';

const output = (failures, log?: string, more = {}) => ({
  result: resultOf('lint', failures, more),
  log: async () => log,
});
/** One alike diagnostic for each line with "var". */
const lint = (text: string) =>
  text
    .split('\n')
    .flatMap((line, index) =>
      line.includes('var')
        ? [failing('no-var', { kind: 'diagnostic', file: 'a.js', line: index + 1, text: line })]
        : [],
    );

describe('the baseline', () => {
  /** The lines of `after` whose diagnostics count as new or still to fix. */
  async function openLines(before: string, after: string, chosenLine?: number) {
    const workspace = await openWorkspace(makeFolder({ 'a.js': before }));
    const [baseline, first, now] = [new Baseline(), lint(before), lint(after)];
    await baseline.record(
      output(first),
      first.filter(({ line }) => line !== chosenLine),
      workspace,
    );
    writeFiles(workspace.root, { 'a.js': after });
    const { known } = await baseline.match(output(now), workspace);
    return now.filter((failure) => !known.has(failure)).map(({ line }) => line);
  }

  it('tells the chosen one of two alike diagnostics from the other', async () => {
    const source = 'var a\n-\nvar b\n';
    assert.deepEqual(await openLines(source, source, 1), [1]);
    assert.deepEqual(await openLines(source, source, 3), [3]);
    assert.deepEqual(await openLines(source, 'var a\n-\nlet b\n', 1), [1]);
    assert.deepEqual(await openLines(source, 'new\nlet a\n-\nvar b\n', 1), []);
  });

  it('does not let a new diagnostic take the place of one that was fixed', async () => {
    assert.deepEqual(await openLines('var a\n-\n-\n', 'let a\n-\n-\nvar b\n'), [4]);
  });

  it('follows a line that is rewritten or moved', async () => {
    assert.deepEqual(await openLines('-\nvar a = 1\n', '-\nvar a = 2\n'), []);
    assert.deepEqual(await openLines('var a\n1\n2\n3\n', '1\n2\n3\n  var a\n'), []);
  });

  it('takes the one that is left for the chosen one where that is in doubt', async () => {
    assert.deepEqual(await openLines('var a\nvar b\n', 'var c\n', 2), [1]);
  });

  it('knows exactly the untouched diagnostics, however many lines come and go around them', () => {
    const line = fc.record({ isVar: fc.boolean(), fate: fc.constantFrom('stays', 'goes', 'comes') });
    const property = fc.property(fc.array(line, { maxLength: 25 }), (lines) => {
      // A plain line between any two keeps each edit a hunk of its own.
      const text = (without: string) =>
        lines
          .map(
            ({ isVar, fate }, at) => `${fate === without ? '' : `${isVar ? 'var' : 'let'} ${fate} ${at}\n`}- ${at}\n`,
          )
          .join('');
      const [before, after] = [text('comes'), text('goes')];
      const old = lint(before);
      const known = followDiagnostics(old, lint(after), change('a.js', before, after), new Set(old));
      assert.deepEqual(
        known,
        lint(after).filter((failure) => failure.text.includes('stays')),
      );
    });
    fc.assert(property, { seed: 14, numRuns: 200 });
  });

  it('counts tests by id', async () => {
    const [baseline, workspace] = [new Baseline(), await openWorkspace(makeFolder())];
    const first = [failing('old'), failing('chosen')];
    await baseline.record(output(first), [first[0]], workspace);
    const now = [failing('old'), failing('old'), failing('chosen')];
    assert.deepEqual([...(await baseline.match(output(now), workspace)).known], [now[0]]);
  });

  describe('of output that cannot be read', () => {
    async function compare(later: string | undefined, { status = 'failed', expectsNewFailures = false } = {}) {
      const [baseline, workspace] = [new Baseline(expectsNewFailures), await openWorkspace(makeFolder())];
      const unread = () => [failing('output', { kind: 'output' })];
      const first = unread();
      await baseline.record(output(first, 'bad a.c:3\nbad b\ntook 1.5 s\n'), first, workspace);
      const { known, doubts } = await baseline.match(output(unread(), later, { status }), workspace);
      return [known.size, doubts[0]?.message.replace(/.*, and /, '')];
    }

    it('holds when lines go, move or take another time', async () => {
      assert.deepEqual(await compare('took 0.2 s\nbad a.c:9\n'), [1, undefined]);
    });

    it('is in doubt at a new line, one more of a line, or output too long to keep', async () => {
      assert.deepEqual(await compare('bad c\n'), [1, 'its output has a new line: "bad c".']);
      assert.deepEqual(await compare('bad b\nbad b\n'), [1, 'its output has a new line: "bad b".']);
      assert.deepEqual(await compare(undefined), [1, 'its output is too long to compare.']);
    });

    it('does not cover a time-out, nor the failures of tests that are being written', async () => {
      assert.deepEqual(await compare('bad b\n', { status: 'timed-out' }), [0, undefined]);
      assert.deepEqual(await compare('bad c\n', { expectsNewFailures: true }), [0, undefined]);
    });
  });
});
