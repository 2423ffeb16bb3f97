import assert from 'node:assert/strict';
import { stripVTControlCharacters } from 'node:util';
import { spawn } from 'node-pty';
import { CLI, openProject, waitFor } from '../support/cli';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, repair, shop } from '../support/shop';

const FILE = 'src/shipping.js';

function inTerminal(project, ...words: string[]) {
  const env = { ...project.env, NO_COLOR: '', TERM: 'xterm-256color' };
  const defined = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  const terminal = spawn(process.execPath, [CLI, ...words], { cwd: project.root, env: defined, cols: 200 });
  const screen = { raw: '', read: 0, exitCode: undefined };
  terminal.onData((data) => (screen.raw += data));
  terminal.onExit(({ exitCode }) => (screen.exitCode = exitCode));
  return {
    screen,
    async answer(prompt: string, keys: string) {
      await waitFor(`"${prompt}" in\n${screen.raw}`, () =>
        stripVTControlCharacters(screen.raw.slice(screen.read)).includes(prompt),
      );
      screen.read = screen.raw.length;
      terminal.write(keys);
    },
    exited: async () => (await waitFor('the exit', () => screen.exitCode !== undefined), screen.exitCode),
  };
}

describe('in a terminal', () => {
  it('asks about each hunk in colour, and tells the model what was applied and why not the rest', async () => {
    const both = propose('Two changes', replace(FILE, 'RATE = 120;', 'RATE = 121;'), replace(FILE, BUG, REPAIR));
    const project = await openProject(shop, [{ ...both, text: 'Look: \x1b]0;owned\x07here' }, { text: 'Done.' }]);
    const terminal = inTerminal(project, 'run');
    await terminal.answer('(1/2) Apply this change?', 'y\r');
    assert.equal(project.read(FILE), SHIPPING);
    await terminal.answer('(2/2) Apply this change?', 'n\r');
    await terminal.answer('Why?', 'No fee this year\r');
    assert.equal(await terminal.exited(), 1);

    assert.equal(project.read(FILE), SHIPPING.replace('120', '121'));
    assert.match(project.requests[1].latest, /\+const RATE = 121;[^]*The user says: No fee this year/);
    assert.ok(!project.requests[1].latest.includes(`+  ${REPAIR}`));
    assert.ok(terminal.screen.raw.includes('\x1b[32m+const RATE = 121;'), 'the diff has no colour');
    assert.ok(!terminal.screen.raw.includes('\x1b]0;owned'), "the model's text drove the terminal");
  });

  it('asks about a move once, and then about the edits to the moved file', async () => {
    const edits = [{ path: 'old.js', move_to: 'new.js' }, replace('new.js', 'one', 'two'), replace(FILE, BUG, REPAIR)];
    const project = await openProject({ ...shop, 'old.js': 'one\n' }, [propose('Move it', ...edits)]);
    const terminal = inTerminal(project, 'run');
    await terminal.answer('(1/3) Apply this change?', 'y\r');
    await terminal.answer('(2/3) Apply this change?', 'n\r');
    await terminal.answer('(3/3) Apply this change?', 'y\r');
    await terminal.answer('Why?', '\r');
    assert.equal(await terminal.exited(), 0);
    assert.ok(terminal.screen.raw.includes('old.js → new.js (moved)'));
    assert.equal(project.read('new.js'), 'one\n');
    assert.throws(() => project.read('old.js'));
  });

  it('takes y for a grant, and stops for a note on a test only until the rest is accepted', async () => {
    const test = 'test/shipping.test.js';
    const edits = [replace(test, 'nothing ships', 'no weight ships'), replace(test, '2530', '2040')];
    const project = await openProject(shop, [
      propose('Follow the new price', replace(FILE, 'BASE_FEE = 490', 'BASE_FEE = 0'), ...edits),
    ]);
    const terminal = inTerminal(project, 'run');
    await terminal.answer('Number (Enter for 1)', 'sure\r');
    await terminal.answer('Type a number from 1 to 3.', 'y\r');
    await terminal.answer('(1/3) Apply this change?', 'a\r');
    assert.equal(await terminal.exited(), 0);
    assert.equal(terminal.screen.raw.match(/⚠ In test/g).length, 1);
  });

  it('writes nothing on Ctrl+C at the prompt', async () => {
    const project = await openProject(shop, [repair]);
    const terminal = inTerminal(project, 'run');
    await terminal.answer('Apply this change?', '\x03');
    assert.deepEqual([await terminal.exited(), project.read(FILE)], [130, SHIPPING]);
  });
});
