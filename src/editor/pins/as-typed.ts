import * as vscode from 'vscode';
import type { Project } from '../../config/project';
import type { Settings } from '../../config/settings';
import type { Reader } from '../../context/reader';
import { pinReader } from '../../engine/pins';
import { openWorkspace } from '../../workspace/disk';
import { Overlay } from '../../workspace/overlay';
import { pathIn } from '../project/folders';

/** Reads a folder's files as the user sees them, with what is not saved yet. */
export async function readerAsTyped(folder: vscode.Uri, project: Project, settings: Settings): Promise<Reader> {
  const workspace = new Overlay(await openWorkspace(folder.fsPath));
  for (const document of vscode.workspace.textDocuments) {
    const path = document.isDirty && pathIn(folder, document.uri);
    if (!path) continue;
    // One that cannot be saved, such as a link out of the folder, is read from the disk.
    await workspace
      .read(path)
      .then((before) => workspace.write([{ path, before, after: Buffer.from(document.getText()) }]))
      .catch(() => undefined);
  }
  return pinReader(workspace, project, { settings, env: process.env });
}
