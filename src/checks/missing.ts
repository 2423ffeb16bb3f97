import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { unknownToWindows } from '../backends/unknown-command';
import type { Workspace } from '../workspace/workspace';
import { ancestors, type Places } from './places';

const NO_COMMAND = /([^\s:'"]+): (?:command )?not found|command not found: (\S+)/;
const NO_NODE_PACKAGE =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) ['"]?((?:@[\w.-]+\/)?\w[\w.-]*)/;
const NO_PYTHON_MODULE = /No module named '(\w+)'/;
const NO_PYTHON_TOOL = /python[\d.]*(?:\.exe)?: No module named (pytest|mypy|ruff|django|coverage|flake8|black|tox)$/m;
const NOT_IN_LAUNCHER =
  /npx canceled due to missing packages[^"]*"(@?[^"@]+)|Command "(\S+)" not found|no such (?:sub)?command: `(\w+)`|'cargo-(\w+)' is not installed/;
const PYTHON_MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'Pipfile',
  'requirements.txt',
  'requirements-dev.txt',
  'requirements-test.txt',
];
/** Modules whose distribution has another name. */
const DISTRIBUTIONS: Record<string, string> = {
  yaml: 'pyyaml',
  PIL: 'pillow',
  bs4: 'beautifulsoup4',
  sklearn: 'scikit-learn',
  dateutil: 'python-dateutil',
  dotenv: 'python-dotenv',
  jwt: 'pyjwt',
  rest_framework: 'djangorestframework',
};
const NODE_INSTALLS = {
  'pnpm-lock.yaml': 'pnpm install',
  'yarn.lock': 'yarn install',
  'bun.lock': 'bun install',
  'bun.lockb': 'bun install',
};
const PYTHON_INSTALLS = {
  'uv.lock': 'uv sync',
  'poetry.lock': 'poetry install',
  Pipfile: 'pipenv install --dev',
  'requirements.txt': 'pip install -r requirements.txt',
  'pyproject.toml': 'pip install -e .',
  'setup.py': 'pip install -e .',
};

export interface Diagnosis {
  /** Why the check cannot pass on this machine, and what to do. */
  message: string;
  /** The command that would put that right. */
  install?: { line: string; cwd: string };
  /** The check's own program is not there. */
  isMissingTool?: boolean;
}

export async function missingCommand(
  output: string,
  cwd: string,
  workspace: Workspace,
): Promise<Diagnosis | undefined> {
  const command = unknownToWindows(output) ?? NO_COMMAND.exec(output)?.slice(1).find(Boolean);
  if (!command) return undefined;
  const ranFromScript = /^(?:> |\$ |yarn run )/m.test(output);
  if (ranFromScript && (await has(workspace, cwd, 'package.json')) && !(await has(workspace, cwd, 'node_modules'))) {
    const install = await nodeInstall(cwd, workspace);
    const message = `\`${command}\` was not found, and the project's dependencies are not installed. Run \`${install.line}\`.`;
    return { message, install, isMissingTool: true };
  }
  return { message: `\`${command}\` was not found. Install it, or correct the check's command.`, isMissingTool: true };
}

/** For a launcher, such as npx or cargo, that started but has no such program. */
export function missingFromLauncher(output: string): Diagnosis | undefined {
  const tool = NOT_IN_LAUNCHER.exec(output)?.slice(1).find(Boolean);
  return tool ? { message: `\`${tool}\` is not installed. Install it.`, isMissingTool: true } : undefined;
}

/** Only a dependency that a manifest declares counts: any other name may be a typo or a module yet to be written. */
export async function missingDependency(
  text: string,
  folder: string,
  places: Places,
  workspace: Workspace,
): Promise<Diagnosis | undefined> {
  const nodePackage = NO_NODE_PACKAGE.exec(text)?.[1];
  if (nodePackage && (await isUninstalled(nodePackage, folder, places, workspace))) {
    const install = await nodeInstall(folder, workspace);
    return { message: `The dependency ${nodePackage} is not installed. Run \`${install.line}\`.`, install };
  }
  const tool = NO_PYTHON_TOOL.exec(text)?.[1];
  const module = tool ?? NO_PYTHON_MODULE.exec(text)?.[1];
  if (!module || (!tool && !(await isRequired(module, folder, places)))) return undefined;
  const found = await installCommand(PYTHON_INSTALLS, folder, workspace);
  // A bare pip may belong to another Python than the one that runs the check.
  const python = /^\S*python[\d.]*(?:\.exe)?(?= )/.exec(places.check.command)?.[0];
  const usesOwn = python && found?.line.startsWith('pip ') && (found.cwd === places.check.cwd || !/[\\/]/.test(python));
  const install = found && usesOwn ? { ...found, line: `${python} -m ${found.line}` } : found;
  const step = install ? `Run \`${install.line}\`` : "Install the project's dependencies";
  const message = `${module} is not installed for the Python that runs the check. ${step}, or activate the right environment.`;
  // Installing the project brings what it depends on, and a runner or a linter is seldom that.
  return { message, install: tool && install?.line.endsWith('-e .') ? undefined : install, isMissingTool: !!tool };
}

async function nodeInstall(folder: string, workspace: Workspace): Promise<NonNullable<Diagnosis['install']>> {
  const installs = { ...NODE_INSTALLS, 'package-lock.json': 'npm install', 'package.json': 'npm install' };
  return (await installCommand(installs, folder, workspace)) ?? { line: 'npm install', cwd: '.' };
}

async function isUninstalled(name: string, folder: string, places: Places, workspace: Workspace): Promise<boolean> {
  if (await has(workspace, folder, `node_modules/${name}`)) return false;
  const manifests = ancestors(folder).map((it) => posix.join(it, 'package.json'));
  const declared = await places.readEach(manifests, (text) => {
    const manifest = parse(text) as Partial<Record<string, object>> | undefined;
    return Object.hasOwn({ ...manifest?.dependencies, ...manifest?.devDependencies }, name);
  });
  return declared.includes(true);
}

async function isRequired(module: string, folder: string, places: Places): Promise<boolean> {
  const isOwn = (path: string): boolean => path.endsWith('.py') && `/${path.slice(0, -3)}/`.includes(`/${module}/`);
  if ((await places.list()).some(isOwn)) return false;
  const name = `${(DISTRIBUTIONS[module] ?? module).replace(/[-_]/g, '[-_.]')}(?:-binary)?`;
  const pinned = `\\s*(?:\\[[\\w, -]+\\])?\\s*(?:[<>=~!]=|[<>;@])`;
  const listed = new RegExp(`^\\s*${name}\\s*(?:$|${pinned}|= *["{][\\^~*>\\d v])|["']${name}${pinned}`, 'im');
  const inArray = new RegExp(`(?:dependencies|requires?|dev|tests?)\\s*=\\s*\\[[^\\]]*["']${name}["']`, 'i');
  const manifests = ancestors(folder).flatMap((it) => PYTHON_MANIFESTS.map((file) => posix.join(it, file)));
  return (await places.readEach(manifests, (text) => listed.test(text) || inArray.test(text))).includes(true);
}

async function installCommand(
  byFile: Record<string, string>,
  folder: string,
  workspace: Workspace,
): Promise<Diagnosis['install']> {
  for (const [file, line] of Object.entries(byFile)) {
    for (const cwd of ancestors(folder)) if (await workspace.stat(posix.join(cwd, file))) return { line, cwd };
  }
  return undefined;
}

/** Whether `path` is in `folder` or above it. A link that leads out of the workspace is refused, and so is there. */
async function has(workspace: Workspace, folder: string, path: string): Promise<boolean> {
  const found = ancestors(folder).map((it) => workspace.stat(posix.join(it, path)).then(Boolean, () => true));
  return (await Promise.all(found)).includes(true);
}
