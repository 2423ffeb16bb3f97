// Runs in the extension host, where nothing has used the extension yet.
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

exports.run = async () => {
  // Lets the editor's own extensions finish starting.
  await sleep(5000);
  const started = performance.now();
  await vscode.commands.executeCommand('fixUntilGreen.stop');
  fs.writeFileSync(process.env.ACTIVATION_FILE, String(performance.now() - started));
};
