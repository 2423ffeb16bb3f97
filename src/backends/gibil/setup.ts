import { posix } from 'node:path';
import type { Project } from '../../config/project';
import { splitCommands } from '../../config/shell';
import { textOf } from '../../patch/change';
import type { Workspace } from '../../workspace/workspace';
import { sh } from './remote';

const PIP = 'python3 -m venv .venv && .venv/bin/pip install';

/** For each ecosystem, the first of its files that a folder has names the command. */
const INSTALLERS: Record<string, string>[] = [
  {
    'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
    'yarn.lock': 'yarn install --frozen-lockfile',
    'bun.lock': 'bun install --frozen-lockfile',
    'bun.lockb': 'bun install --frozen-lockfile',
    'package-lock.json': 'npm ci',
    'npm-shrinkwrap.json': 'npm ci',
    'package.json': 'npm install --no-package-lock',
  },
  {
    'uv.lock': 'uv sync --frozen',
    'poetry.lock': 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install',
    'requirements-dev.txt': `${PIP} -r requirements-dev.txt`,
    'requirements.txt': `${PIP} -r requirements.txt`,
  },
  { 'go.sum': 'go mod download' },
  { 'Cargo.lock': 'cargo fetch --locked' },
  { 'Gemfile.lock': 'bundle install' },
];

const MANIFESTS = new Set([
  ...INSTALLERS.flatMap((installer) => Object.keys(installer)),
  ...['pnpm-workspace.yaml', 'pyproject.toml', 'setup.py', 'setup.cfg', 'go.mod', 'Cargo.toml', 'Gemfile', 'pom.xml'],
]);

export function isManifest(path: string): boolean {
  return MANIFESTS.has(posix.basename(path)) || /(^|\/)(requirements[\w.-]*\.txt|build\.gradle(\.kts)?)$/.test(path);
}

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
  installer: Record<string, string>,
  folder: string,
  workspace: Workspace,
): Promise<{ cwd: string; line: string } | undefined> {
  for (const [file, line] of Object.entries(installer)) {
    for (let cwd = folder; ; cwd = posix.dirname(cwd)) {
      const bytes = await workspace.read(posix.join(cwd, file));
      if (bytes && (file !== 'package.json' || /"(\w*[dD]ependencies|workspaces)"/.test(textOf(bytes))))
        return { cwd, line };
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
