// Runs in the extension host, where nothing has used the extension yet.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

exports.run = async () => {
  // Lets the editor's own extensions finish starting.
  await sleep(5000);
  const extension = vscode.extensions.getExtension('fix-until-green.fix-until-green');
  assert.equal(extension.isActive, false, 'it was activated at start-up');
  const started = performance.now();
  await extension.activate();
  fs.writeFileSync(process.env.ACTIVATION_FILE, String(performance.now() - started));
};
