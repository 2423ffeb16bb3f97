import * as vscode from 'vscode';
import { PRODUCT, commandId } from './names';

/** Offers a run for the one error or warning under the cursor. */
export const quickFixes: vscode.CodeActionProvider = {
  provideCodeActions(document, _range, { diagnostics }) {
    const problem = diagnostics.find(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
    if (!problem || !vscode.workspace.getWorkspaceFolder(document.uri)) return [];
    const action = new vscode.CodeAction(PRODUCT, vscode.CodeActionKind.QuickFix);
    action.diagnostics = [problem];
    action.command = {
      title: PRODUCT,
      command: commandId('fixFile'),
      arguments: [document.uri, problem.range.start.line + 1],
    };
    return [action];
  },
};
