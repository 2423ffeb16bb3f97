import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { applyEdits } from '../../../src/patch/edits';
import { joinMoves, splitMove, withoutHalfMoves } from '../../../src/patch/moves';
import { diffsOf, gitPatch } from '../../../src/patch/unified';
import { makeFolder } from '../../support/folders';
import { bytes, raw } from './arbitraries';

const TEXT = 'one\r\ntwo\r\n';
const apply = (files, ...edits) =>
  applyEdits(new Map(Object.entries(files).map(([name, text]) => [name, bytes(text)])), edits, {
    modes: new Map(Object.keys(files).map((name) => [name, 0o750])),
  });
const brief = (changes) => changes.map(({ path, after, mode }) => [path, raw(after), mode]);
const move = { path: 'a', move_to: 'b' };

describe('a move', () => {
  it('is a deletion and a creation with the same bytes and mode, of a binary file too', () => {
    assert.deepEqual(brief(apply({ a: '\0\xff' }, move)), [
      ['a', null, 0o750],
      ['b', '\0\xff', 0o750],
    ]);
  });

  it('takes edits under either name, before it or after', () => {
    for (const name of ['a', 'b']) {
      const edit = { path: name, old_text: 'two', new_text: '2' };
      for (const edits of [
        [move, edit],
        [edit, move],
      ]) {
        const [diff, ...others] = diffsOf(apply({ a: TEXT }, ...edits));
        const text = 'rename from a\nrename to b\n--- a/a\n+++ b/b\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n';
        assert.deepEqual([diff, others], [{ path: 'b', kind: 'move', movedFrom: 'a', added: 1, removed: 1, text }, []]);
      }
    }
  });

  it('comes from the first name when it is made twice', () => {
    const changes = apply(
      { a: TEXT },
      move,
      { path: 'b', move_to: 'c' },
      { path: 'c', old_text: 'one', new_text: '1' },
    );
    assert.deepEqual(
      diffsOf(changes).map(({ path, movedFrom }) => [movedFrom, path]),
      [['a', 'c']],
    );
    assert.equal(changes.at(-1).mode, 0o750);
  });

  it('never overwrites, and needs a file', () => {
    assert.throws(() => apply({ a: TEXT, b: '' }, move), /b already exists/);
    assert.throws(() => apply({}, move), /a does not exist/);
  });

  it('is a plain creation when the old name is filled again', () => {
    const diffs = diffsOf(apply({ a: TEXT }, move, { path: 'a', old_text: '', new_text: 'stub\n' }));
    assert.deepEqual(
      diffs.map(({ kind }) => kind),
      ['edit', 'create'],
    );
  });

  it("is seen in a command's changes by its content", () => {
    const changes = [
      { path: 'a', before: bytes(TEXT), after: null },
      { path: 'b', before: null, after: bytes(TEXT) },
    ];
    assert.equal(diffsOf(changes)[0].text, 'rename from a\nrename to b\n');
  });

  it('is dropped whole when one half is accepted', () => {
    const changes = apply({ a: TEXT, c: 'c' }, move, { path: 'c', old_text: 'c', new_text: 'd' });
    const [deletion, creation, other] = changes;
    assert.deepEqual(withoutHalfMoves(changes, [deletion, other]), [other]);
    assert.deepEqual(withoutHalfMoves(changes, [creation]), []);
    assert.deepEqual(brief(withoutHalfMoves(changes, joinMoves(changes).flatMap(splitMove))), brief(changes));
  });

  it('is a rename to git apply, whatever the name and the encoding', () => {
    const files = { 'a b': TEXT, latin: 'Stra\xdfe\n', blob: '\0' };
    const changes = apply(
      files,
      { path: 'a b', move_to: 'größe/x' },
      { path: 'latin', old_text: 'e\n', new_text: 'e\nmore\n' },
      { path: 'latin', move_to: 'Latin' },
      { path: 'blob', move_to: 'blob2' },
    );
    const folder = makeFolder(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, bytes(text)])));
    fs.chmodSync(path.join(folder, 'a b'), 0o755);
    const input = gitPatch(changes);
    assert.equal(input.match(/^rename to /gm).length, 3);
    execFileSync('git', ['-c', 'core.autocrlf=false', 'apply'], { cwd: folder, input });
    assert.deepEqual(fs.readdirSync(folder).sort(), ['Latin', 'blob2', 'größe']);
    assert.equal(raw(fs.readFileSync(path.join(folder, 'Latin'))), 'Stra\xdfe\nmore\n');
    if (process.platform !== 'win32') assert.ok(fs.statSync(path.join(folder, 'größe/x')).mode & 0o100);
  });
});

describe('a new file', () => {
  it('is executable if it names an interpreter', () => {
    const modeOf = (new_text) => apply({}, { path: 'f', old_text: '', new_text })[0].mode;
    assert.deepEqual(['#!/bin/sh\n', '#![no_std]\n', '# !/x\n'].map(modeOf), [0o755, undefined, undefined]);
  });
});
