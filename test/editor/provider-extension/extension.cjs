const vscode = require('vscode');

const MODEL = {
  id: 'parcel',
  name: 'Scripted Parcel Model',
  family: 'scripted',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 4000,
  capabilities: { toolCalling: true },
};

/** Reads a file, then proposes the line that it found there: the fix needs the tool's result to have arrived. */
async function respond(_model, messages, { tools }, progress) {
  const call = (name, input) => {
    if (!tools.some((tool) => tool.name === name)) throw new Error(`${name} was not offered`);
    progress.report(new vscode.LanguageModelToolCallPart(`call-${messages.length}`, name, input));
  };
  if (tools.some(({ name }) => name === 'submit_review')) return call('submit_review', { findings: [] });
  const result = messages.at(-1).content.find((part) => part instanceof vscode.LanguageModelToolResultPart);
  if (!result) return call('read_file', { path: 'hint.txt' });
  const [new_text] = result.content[0].value.match(/return .*;/);
  progress.report(new vscode.LanguageModelTextPart('The base fee is left out.'));
  call('propose_patch', {
    summary: 'Follow the hint',
    edits: [{ path: 'src/shipping.js', old_text: 'return weight * RATE;', new_text }],
  });
}

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider('scripted', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: respond,
    provideTokenCount: async (_model, text) => Math.ceil(String(text).length / 4),
  });
  const execution = new vscode.ShellExecution('node', ['--test', 'test/'], { cwd: '${workspaceFolder}' });
  vscode.tasks.registerTaskProvider('scripted', {
    provideTasks: () =>
      vscode.workspace.workspaceFolders.map(
        (folder) => new vscode.Task({ type: 'scripted' }, folder, 'unit', 'scripted', execution),
      ),
    resolveTask: () => undefined,
  });
};
