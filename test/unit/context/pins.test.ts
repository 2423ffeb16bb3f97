import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Briefer } from '../../../src/context/briefing';
import { anchored, inspectPin, inspectPins } from '../../../src/context/pins';
import { UserError } from '../../../src/events/errors';
import { writeFiles } from '../../support/folders';
import { assertHas, assertLacks, briefOn, readerOf } from './support';

const files = {
  'docs/prices.md': 'one\ntwo\nthree\nfour\n',
  'docs/deep/tax.md': 'tax-marker\n',
  'docs/.env': 'TOKEN=never-to-be-sent\n',
  'docs/logo.png': Buffer.from([137, 0, 0]),
  'docs-old/x.md': 'old-marker\n',
  'huge.txt': 'a line of a long file\n'.repeat(20_000),
};

describe('pins', () => {
  it('are measured: a file, a range of a huge file, a folder', async () => {
    const reader = await readerOf(files);
    const file = await inspectPin({ path: 'docs/prices.md' }, reader);
    const range = await inspectPin({ path: 'huge.txt', range: { start: 1, end: 100 } }, reader);
    const folder = await inspectPin({ path: 'docs' }, reader);
    assert.ok(file.tokens > 0 && file.tokens < folder.tokens && range.tokens > 500 && range.tokens < 800);
    assert.deepEqual([file.isFolder, range.isFolder, folder.isFolder], [false, false, true]);
  });

  it('are refused with the reason', async () => {
    const many = Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`many/${n}.txt`, 'x']));
    const reader = await readerOf({ ...files, ...many }, { hidden: ['docs-old'] });
    for (const [pin, reason] of [
      [{ path: 'docs/.env' }, /may hold secrets/],
      [{ path: 'docs/logo.png' }, /binary/],
      [{ path: 'huge.txt' }, /too large.*range/],
      [{ path: 'nope.md' }, /does not exist/],
      [{ path: '../elsewhere.md' }, /outside the workspace/],
      [{ path: 'docs-old/x.md' }, /excluded/],
      [{ path: 'many' }, /more than 100 files/],
      [{ path: 'docs', range: { start: 1, end: 2 } }, /folder/],
      [{ path: 'docs/prices.md', range: { start: 9, end: 12 } }, /it has 4/],
    ]) {
      await assert.rejects(
        inspectPin(pin, reader),
        (error) => error instanceof UserError && reason.test(error.message),
        pin.path,
      );
    }
  });

  it('send a range and no more, and of a folder what may be sent', async () => {
    const range = await briefOn(files, { pins: [{ path: 'docs/prices.md', range: { start: 2, end: 3 } }] });
    assertHas(range.text, 'lines="2-3 of 4">\ntwo\nthree\n</pinned>');
    assertLacks(range.text, 'four');
    const folder = await briefOn(files, { pins: [{ path: 'docs' }, { path: 'docs/prices.md' }] });
    assert.deepEqual(folder.paths, ['docs/deep/tax.md', 'docs/prices.md']);
    assertLacks(folder.text, 'never-to-be-sent', '.env', 'old-marker');
  });

  it('cost only their changes once a large one has been sent', async () => {
    const long = Array.from({ length: 3000 }, (_, n) => `rule ${n}\n`).join('');
    const reader = await readerOf({ 'long.md': long });
    const briefer = new Briefer(reader);
    const brief = () => briefer.brief({ failing: [], pins: [{ path: 'long.md' }] });
    assertHas((await brief()).text, long);
    writeFiles(reader.root, { 'long.md': long.replace('rule 1500\n', 'revised\n') });
    const { text, items } = await brief();
    assertHas(text, 'rule 1499\nrevised\nrule 1501');
    assert.deepEqual(
      items.map((item) => item.ranges),
      [[{ start: 1498, end: 1504 }]],
    );
  });

  it('are sent again when they change, and noted once when they go bad', async () => {
    const reader = await readerOf(files);
    const briefer = new Briefer(reader);
    const brief = () => briefer.brief({ failing: [], pins: [{ path: 'docs/prices.md' }] });
    await brief();
    assert.equal((await brief()).text, '');
    writeFiles(reader.root, { 'docs/prices.md': 'one\nfive\n' });
    assert.equal((await brief()).text, '<pinned path="docs/prices.md">\none\nfive\n</pinned>');
    fs.rmSync(path.join(reader.root, 'docs/prices.md'));
    const { text, items } = await brief();
    assertHas(text, 'docs/prices.md does not exist');
    assert.match(items[0].reason, /Pinned, but not sent/);
    assert.equal((await brief()).text, '');
  });

  describe('of a range', () => {
    async function after(edited: string) {
      const reader = await readerOf({ 'a.txt': 'top\n}\none\ntwo\n}\nmiddle\nmore\nand more\nyet more\nend\n' });
      const pin = await anchored({ path: 'a.txt', range: { start: 3, end: 5 } }, reader);
      writeFiles(reader.root, { 'a.txt': `${edited.replaceAll('|', '\r\n')}\r\n` });
      const [{ range, warning, problem }] = await inspectPins([pin], reader);
      return problem ?? [`${range.start}-${range.end}`, warning].filter(Boolean).join(' ');
    }
    const rest = 'middle|more|and more|yet more|end';

    it('follow their text when lines come and go around it, or it is moved', async () => {
      assert.equal(await after(`new|new|top|}|one|two|}|new|${rest}`), '5-7');
      assert.equal(await after(`top|}|new|one|two|}|${rest}`), '4-6');
      assert.equal(await after(`one|two|}|${rest}`), '1-3');
      assert.equal(await after(`top|}|${rest}|one|two|}`), '8-10');
    });

    it('take in what is changed inside them', async () => {
      assert.equal(await after(`top|}|ONE|two|three|}|${rest}`), '3-6');
    });

    it('say when they have shrunk or are gone', async () => {
      assert.equal(await after(`top|}|one|}|${rest}`), '3-4 It has shrunk from 3 lines to 2.');
      assert.equal(await after(`top|}|${rest}`), 'The pinned lines are no longer in a.txt.');
    });
  });

  it('are marked when they are missing or pass the total, and the rest stand', async () => {
    const large = 'a line\n'.repeat(20_000);
    const reader = await readerOf({ a: large, b: large, c: large, d: 'small' });
    const states = await inspectPins(
      ['gone', 'a', 'b', 'c', 'd'].map((path) => ({ path })),
      reader,
    );
    assert.deepEqual(
      states.map(({ problem }) => problem),
      ['gone does not exist.', undefined, undefined, 'With c, the pins are over 400 KB.', undefined],
    );
  });
});
