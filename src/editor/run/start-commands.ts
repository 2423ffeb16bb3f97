import * as vscode from 'vscode';
import type { Settings } from '../../config/settings';
import type { WorkflowName } from '../../events/events';
import { selectedLines } from '../pins/pin-commands';
import { pathIn, type Folders } from '../project/folders';
import { readSettings } from '../settings';
import type { RunChoices } from './controller';

const WORKFLOWS: Record<Exclude<WorkflowName, 'fix'>, vscode.InputBoxOptions> = {
  feature: {
    title: 'Build a Feature or Fix a Bug, Tests First',
    prompt: 'Describe it. You approve a list of tests, they are written and seen to fail, and then the code follows.',
    placeHolder: 'Orders over 50 euros ship for free',
  },
  'update-tests': {
    title: 'Update Tests After a Change',
    prompt: 'What did you change on purpose? The source is frozen, and you review every change to a test.',
    placeHolder: 'Prices are now in cents',
  },
  refactor: {
    title: 'Refactor Under Tests',
    prompt: "What should be refactored? Tests of today's behaviour are written first.",
    placeHolder: 'Split checkout() into smaller functions',
  },
  'add-tests': {
    title: 'Add Tests',
    prompt: "What should be tested? The new tests must pass on today's code.",
    placeHolder: 'The rounding in src/tax.js',
  },
};

interface Option extends vscode.QuickPickItem {
  choices: Partial<RunChoices>;
  isOffered?(settings: Settings): boolean;
}

const OPTIONS: Option[] = [
  {
    label: 'Choose which failures to fix',
    detail: 'The others may stay, but not grow.',
    choices: { pickFailures: true },
  },
  { label: 'Fix flaky tests too', detail: 'A fix must pass several times in a row.', choices: { fixFlaky: true } },
  {
    label: 'Skip the second reader',
    detail: 'Only the checks and the guards vouch for the fix.',
    choices: { review: false },
    isOffered: ({ review }) => review,
  },
  {
    label: 'Have a second reader',
    detail: 'It looks for faults that the checks do not show.',
    choices: { review: true },
    isOffered: ({ review }) => !review,
  },
  { label: 'Commit once green', detail: "Only the run's own changes are committed.", choices: { commit: 'green' } },
  {
    label: 'Try three attempts at once',
    detail: 'On three VMs, within the one budget. You are offered the smallest that passes.',
    choices: { candidates: 3 },
    isOffered: ({ backend }) => backend === 'gibil',
  },
];

/** Asks for the goal of a workflow, suggesting the selected lines. Undefined if the user backs out. */
export async function askForGoal(workflow: keyof typeof WORKFLOWS, folders: Folders): Promise<RunChoices | undefined> {
  const folder = folders.trusted();
  const editor = vscode.window.activeTextEditor;
  const file = editor && !editor.selection.isEmpty && pathIn(folder.uri, editor.document.uri);
  const lines = file && selectedLines(editor.selection);
  const value = lines ? `In ${file}, lines ${lines.start}-${lines.end}: ` : '';
  const goal = await vscode.window.showInputBox({
    ...WORKFLOWS[workflow],
    value,
    valueSelection: [value.length, value.length],
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : 'A few words are needed.'),
  });
  return goal ? { workflow, goal: goal.trim() } : undefined;
}

export async function askForOptions(): Promise<RunChoices | undefined> {
  const settings = await readSettings();
  const offered = OPTIONS.filter((option) => option.isOffered?.(settings) ?? true);
  const chosen = await vscode.window.showQuickPick(offered, {
    title: 'Run with Options',
    placeHolder: 'Tick any for this run, and press Enter to start it',
    canPickMany: true,
  });
  return chosen?.reduce<RunChoices>((all, { choices }) => ({ ...all, ...choices }), { workflow: 'fix' });
}
