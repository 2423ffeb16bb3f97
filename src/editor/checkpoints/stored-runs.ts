import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Checkpoint } from '../../events/patches';
import { stepsByPath } from '../../history/rewind';
import { textOf } from '../../patch/change';
import { openRun, type StoredRun } from '../../history/runs';
import { renderReport } from '../../publish/report';
import { sha256 } from '../../workspace/hash';

const SCHEME = 'fix-until-green-run';

/** Names a stored run. `root` is the path of its workspace folder. */
export interface RunRef {
  root: string;
  runId: string;
}

/** A file's stored content, where null is no file, or the report as of so many events. */
type Address = RunRef & ({ hash: string | null } | { events: number });

export function readRun({ root, runId }: RunRef): Promise<StoredRun> {
  return openRun(root, process.env, runId);
}

export function workingFile({ root }: Pick<RunRef, 'root'>, path: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.Uri.file(root), path);
}

/** Those of a run's files that are not now as they were at that checkpoint. */
export async function differingFiles(root: string, checkpoints: readonly Checkpoint[], to: number): Promise<string[]> {
  const differing: string[] = [];
  for (const [path, steps] of stepsByPath(checkpoints)) {
    const then = steps.findLast(({ number }) => number <= to);
    const now = await readFile(workingFile({ root }, path).fsPath).then(sha256, () => null);
    if (now !== (then ? then.after : steps[0]!.before)) differing.push(path);
  }
  return differing;
}

export function storedFile({ root, runId }: RunRef, path: string, hash: string | null): vscode.Uri {
  return addressed(path, { root, runId, hash });
}

export async function openReport(ref: RunRef): Promise<void> {
  const { runId, events } = await readRun(ref);
  const report = addressed('Report.md', { root: ref.root, runId, events: events.length });
  await vscode.commands.executeCommand('markdown.showPreview', report);
}

/** Serves what runs have stored as read-only documents. An address always gives the same text. */
export function serveStoredRuns(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(uri) {
      const address = JSON.parse(Buffer.from(uri.query, 'base64url').toString()) as Address;
      const run = await readRun(address);
      if ('events' in address) return renderReport(run.state);
      return address.hash ? textOf(await run.content(address.hash)) : '';
    },
  });
}

function addressed(path: string, address: Address): vscode.Uri {
  const query = Buffer.from(JSON.stringify(address)).toString('base64url');
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
}
