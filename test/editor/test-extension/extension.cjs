const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const vscode = require('vscode');

const root = vscode.workspace.workspaceFolders[0].uri;

/** One item for each file in test/, each `describe` and each `test`, found by their text. */
function discover(controller) {
  const tests = [];
  for (const name of fs.readdirSync(vscode.Uri.joinPath(root, 'test').fsPath)) {
    const uri = vscode.Uri.joinPath(root, 'test', name);
    const file = controller.createTestItem(name, name, uri);
    controller.items.add(file);
    let group = file;
    for (const [line, text] of fs.readFileSync(uri.fsPath, 'utf8').split('\n').entries()) {
      const [, indent, call, title] = /^( *)(describe|test)\('(.+?)'/.exec(text) ?? [];
      if (!title) continue;
      const item = controller.createTestItem(title, title, uri);
      item.range = new vscode.Range(line, 0, line, text.length);
      (indent ? group : file).children.add(item);
      if (call === 'describe') group = item;
      else tests.push(item);
    }
  }
  return tests;
}

function provideTests() {
  const controller = vscode.tests.createTestController('scripted', 'Scripted');
  const tests = discover(controller);
  controller.createRunProfile('Run', vscode.TestRunProfileKind.Run, (request) => {
    const run = controller.createTestRun(request);
    const { stdout } = spawnSync('node', ['--test', '--test-reporter=tap', 'test/'], { cwd: root.fsPath });
    for (const test of tests) {
      const message = new vscode.TestMessage(`It went wrong in ${test.label}${'\nand then some'.repeat(6)}`);
      message.location = new vscode.Location(test.uri, test.range);
      if (new RegExp(`not ok \\d+ - ${test.label}$`, 'm').test(stdout)) run.failed(test, message);
      else run.passed(test);
    }
    run.end();
  });
}

/** Like most linters, it looks only at open files. */
function provideProblems() {
  const problems = vscode.languages.createDiagnosticCollection('scripted');
  vscode.workspace.onDidOpenTextDocument((document) => {
    if (!document.uri.path.endsWith('/linted.js') || document.uri.scheme !== 'file') return;
    const problem = new vscode.Diagnostic(new vscode.Range(0, 0, 0, 3), 'Nothing is given to first.');
    problem.source = 'other-linter';
    problems.set(document.uri, [problem]);
  });
}

exports.activate = () => {
  provideTests();
  provideProblems();
};
