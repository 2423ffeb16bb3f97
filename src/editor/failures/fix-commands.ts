import { posix } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../events/errors';
import type { Target, TestTarget } from '../../events/panel';
import { listOf } from '../../events/wording';
import { type Folders, pathIn } from '../project/folders';
import type { RunChoices } from '../run/controller';
import { type Problems, ruleOf } from './problems';
import { gistOf } from './quick-fix';

/** The test tree's menus pass items, and those of a failure's message pass its test with it. */
export type TestArgument = vscode.TestItem | { test?: vscode.TestItem } | undefined;

export async function choicesForFile(folders: Folders, file?: vscode.Uri): Promise<RunChoices> {
  const path = await folders.enter(file ?? vscode.window.activeTextEditor?.document.uri);
  return { workflow: 'fix', title: `Fix ${path}`, targets: [{ kind: 'path', path }] };
}

export async function choicesForProblem(
  { folders, problems }: { folders: Folders; problems: Problems },
  uri: vscode.Uri,
  problem: vscode.Diagnostic,
): Promise<RunChoices> {
  const file = await folders.enter(uri);
  const { message, range } = problem;
  const line = range.start.line + 1;
  const target = problems.targetOf(problem) ?? { kind: 'problem', file, line, message, rule: ruleOf(problem) };
  return { workflow: 'fix', title: `Fix ${posix.basename(file)}:${line}, ${gistOf(message)}`, targets: [target] };
}

/** For tests or groups of any extension's test tree. A run has one folder: that of the first. */
export async function choicesForTests(folders: Folders, given: TestArgument[]): Promise<RunChoices> {
  const items = given.flatMap((one) => (one && 'label' in one ? one : (one?.test ?? [])));
  const placed = items.flatMap(withPlaces);
  const folder = placed[0]?.uri && vscode.workspace.getWorkspaceFolder(placed[0].uri);
  if (!folder) throw new UserError('The test extension does not say where that test is. Use Run Checks to find it.');
  await folders.choose(folder);
  const title = `Fix ${listOf(items.map(({ label }) => label))}`;
  if (placed.some(({ uri }) => uri?.fsPath === folder.uri.fsPath)) return { workflow: 'fix', title };
  const targets = placed.flatMap((item): Target[] => {
    const path = pathIn(folder.uri, item.uri!);
    if (!path) return [];
    return [titlesOf(item).length ? { kind: 'tests', file: path, tests: testsOf(item) } : { kind: 'path', path }];
  });
  return { workflow: 'fix', title, targets };
}

/** A group without a place of its own, such as a project, stands for what is in it. */
function withPlaces(item: vscode.TestItem): vscode.TestItem[] {
  return item.uri ? [item] : childrenOf(item).flatMap(withPlaces);
}

function childrenOf({ children }: vscode.TestItem): vscode.TestItem[] {
  return [...(children ?? [])].map(([, child]) => child);
}

/** Its label and those of its groups within the file. None for a file or a folder. */
function titlesOf({ label, uri, range, parent }: vscode.TestItem): string[] {
  const isInside = parent?.uri?.toString() === uri?.toString();
  if (parent && isInside) return [...titlesOf(parent), label];
  return range && !label.endsWith(posix.basename(uri?.path ?? '')) ? [label] : [];
}

/** Some runners do not name a test's groups, so a group is known by its tests as well. */
function testsOf(item: vscode.TestItem): TestTarget[] {
  const lines = item.range && { start: item.range.start.line + 1, end: item.range.end.line + 1 };
  return [{ titles: titlesOf(item), lines }, ...childrenOf(item).flatMap(testsOf)];
}
