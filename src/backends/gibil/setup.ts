import { posix } from 'node:path';
import type { Project } from '../../config/project';
import { DEPENDENCIES } from '../../ecosystems/dependencies';
import type { Dependencies } from '../../ecosystems/ecosystem';
import { textOf } from '../../patch/change';
import { splitCommands } from '../../shell/shell';
import type { Workspace } from '../../workspace/workspace';
import { sh } from './remote';

type Installer = NonNullable<Dependencies['fallbackSetup']>;

const INSTALLERS = DEPENDENCIES.map(({ fallbackSetup = [] }) => fallbackSetup);

/** The install commands for the root and each check's folder, and the folders in which they run. */
export async function installSteps(project: Project, workspace: Workspace): Promise<{ cwd: string; line: string }[]> {
  const folders = ['.', ...project.checks.map((check) => check.cwd)];
  const steps = new Map<string, { cwd: string; line: string }>();
  for (const installer of INSTALLERS) {
    for (const folder of folders) {
      const found = await nearest(installer, folder, workspace);
      if (found) steps.set(`${found.cwd} ${found.line}`, found);
    }
  }
  return [...steps.values()];
}

export function lineOf(steps: readonly { cwd: string; line: string }[]): string {
  return steps.map(({ cwd, line }) => (cwd === '.' ? line : `(cd ${sh(`./${cwd}`)} && ${line})`)).join(' && ');
}

/** A lock file further up wins over a bare manifest, as in a monorepo. */
async function nearest(
  installer: Installer,
  folder: string,
  workspace: Workspace,
): Promise<{ cwd: string; line: string } | undefined> {
  for (const { file, line, ifHolds } of installer) {
    for (let cwd = folder; ; cwd = posix.dirname(cwd)) {
      const bytes = await workspace.read(posix.join(cwd, file));
      if (bytes && (!ifHolds || ifHolds.test(textOf(bytes)))) return { cwd, line };
      if (cwd === posix.dirname(cwd)) break;
    }
  }
  return undefined;
}

/** The programs that a line is sure to look for on the PATH or at an absolute path. */
export function programsOf(line: string): string[] {
  const commands = splitCommands(line) ?? [/^[\w./-]+(?=\s|$)/.exec(line.trim()) ?? []];
  const programs: string[] = [];
  for (const words of commands) {
    const program = words.find((word) => !/^\w+=/.test(word));
    const changesPath = words.some((word) => word.startsWith('PATH=')) || program === '.' || program === 'source';
    if (changesPath) break;
    if (program && /^(\/[\w./+-]+|\w[\w.+-]*)$/.test(program)) programs.push(program);
  }
  return programs;
}
