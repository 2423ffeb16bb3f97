import * as vscode from 'vscode';
import { PRODUCT, commandId } from '../names';

const MOST_OFFERED = 5;
const QUOTED_LENGTH = 50;

/** Offers a run for each error or warning under the cursor, ours or another extension's. */
export const quickFixes: vscode.CodeActionProvider = {
  provideCodeActions({ uri }, _range, { diagnostics }) {
    if (!vscode.workspace.getWorkspaceFolder(uri)) return [];
    const problems = diagnostics.filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
    return problems.slice(0, MOST_OFFERED).map((problem) => {
      const title = problems.length > 1 ? `${PRODUCT}: ${gistOf(problem.message)}` : PRODUCT;
      const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
      action.diagnostics = [problem];
      action.command = { title, command: commandId('fixProblem'), arguments: [uri, problem] };
      return action;
    });
  },
};

export function gistOf(message: string): string {
  const line = message.split('\n')[0]!;
  return line.length > QUOTED_LENGTH ? `${line.slice(0, QUOTED_LENGTH)}…` : line;
}
