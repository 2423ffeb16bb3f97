import assert from 'node:assert/strict';
import { parseInput } from '../../../src/loop/agent/tools';

const read = (edits) => {
  const input = parseInput('propose_patch', { summary: 'Fix', edits });
  return typeof input === 'string' ? input : input.edits;
};
const edit = { path: 'a', old_text: 'x', new_text: 'y' };

describe('edits from a model', () => {
  const forms = {
    'a JSON string': JSON.stringify([edit]),
    'a list of JSON strings': [JSON.stringify(edit)],
    'one edit without a list': edit,
    'unused fields filled in': [{ ...edit, delete: null, move_to: '', replace_all: null }],
    "another tool's names": [{ file_path: 'a', old_string: 'x', new_string: 'y' }],
  };
  for (const [name, given] of Object.entries(forms))
    it(`are taken as ${name}`, () => assert.deepEqual(read(given), [edit]));

  it('are taken with a flag in quotes', () =>
    assert.equal(read([{ ...edit, replace_all: 'false' }])[0].replace_all, false));

  it('are explained when they are cut short, or could mean two things', () => {
    assert.match(read(JSON.stringify([edit]).slice(0, -3)), /edits: .*not whole JSON/);
    assert.match(read([{ path: 'a', old_text: 'x' }]), /needs old_text and new_text/);
    assert.match(read([{ path: 'a', old_text: 'x', move_to: 'b' }]), /needs old_text and new_text/);
    assert.match(read([{ ...edit, delete: true }]), /takes no new_text/);
    assert.match(read([]), /at least one/);
    assert.match(read(undefined), /edits: expected array/);
  });
});
