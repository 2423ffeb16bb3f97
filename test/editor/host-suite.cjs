// Runs inside the extension host, started by host.test.ts.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { Mocha } = require('mocha');
const vscode = require('vscode');

const extension = vscode.extensions.getExtension('fix-until-green.fix-until-green');
const { contributes } = extension.packageJSON;
const execute = (name, ...args) => vscode.commands.executeCommand(`fixUntilGreen.${name}`, ...args);
const source = () => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'src/shipping.js');

async function proposalWith(text) {
  for (; ; await sleep(50)) {
    const right = vscode.window.tabGroups.activeTabGroup.activeTab?.input?.modified;
    const shown = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === right?.toString());
    if (shown?.getText().includes(text)) return;
  }
}

function defineTests() {
  before(() => extension.activate());

  it('names only registered commands in its menus and keys', async () => {
    const registered = await vscode.commands.getCommands();
    const uses = [...contributes.commands, ...contributes.keybindings, ...Object.values(contributes.menus).flat()];
    assert.deepEqual(
      uses.filter(({ command }) => command && !registered.includes(command)),
      [],
    );
  });

  it('binds no key that AltGr types, and none that the editor has a use for', async () => {
    await vscode.commands.executeCommand('workbench.action.openDefaultKeybindingsFile');
    const defaults = vscode.workspace.textDocuments.map((document) => document.getText()).join('');
    const taken = [...defaults.matchAll(/"key": "(.+?)",\s+"command": "(?!fixUntilGreen)/g)].map(([, key]) => key);
    assert.ok(taken.length > 100);
    const ours = contributes.keybindings.flatMap(({ key, mac }) => [key, mac]);
    assert.deepEqual(
      ours.filter((key) => /ctrl.*alt/.test(key) || taken.includes(key)),
      [],
    );
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  });

  it('has only settings that a workspace cannot hold', async () => {
    const keys = contributes.configuration.flatMap(({ properties }) => Object.keys(properties));
    assert.ok(keys.includes('fixUntilGreen.endpoint'));
    const configuration = vscode.workspace.getConfiguration();
    for (const key of keys) {
      await assert.rejects(
        configuration.update(key, configuration.get(key), vscode.ConfigurationTarget.Workspace),
        key,
      );
    }
  });

  it('offers a quick fix for the line of an error, and none for a hint', async () => {
    await vscode.workspace.openTextDocument(source());
    const [hint, error] = [new vscode.Range(0, 0, 0, 5), new vscode.Range(5, 2, 5, 8)];
    vscode.languages
      .createDiagnosticCollection()
      .set(source(), [
        new vscode.Diagnostic(hint, 'A hint', vscode.DiagnosticSeverity.Hint),
        new vscode.Diagnostic(error, 'An error'),
      ]);
    async function linesOffered(range) {
      const actions = await vscode.commands.executeCommand('vscode.executeCodeActionProvider', source(), range);
      return actions
        .filter(({ title }) => title === 'Fix Until Green')
        .map(({ command }) => command.arguments[1].range.start.line + 1);
    }
    assert.deepEqual([await linesOffered(hint), await linesOffered(error)], [[], [6]]);
  });

  it('runs a whole review through its commands', async () => {
    const original = fs.readFileSync(source().fsPath, 'utf8');
    const ended = execute('start');
    await proposalWith('RATE = 150');
    await execute('rejectPatch', 'Leave the rate alone');
    await proposalWith('BASE_FEE + weight');
    assert.equal(fs.readFileSync(source().fsPath, 'utf8'), original);
    // A change takes no decision until it has been in view for a moment.
    for (; fs.readFileSync(source().fsPath, 'utf8') === original; await sleep(100)) await execute('acceptHunk');
    await ended;
  });
}

exports.run = async () => {
  const mocha = new Mocha({ timeout: 90_000 });
  mocha.suite.emit('pre-require', globalThis, __filename, mocha);
  defineTests();
  const failures = await new Promise((resolve) => mocha.run(resolve));
  assert.equal(failures, 0, 'Tests failed in the extension host.');
};
