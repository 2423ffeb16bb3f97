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
};

export async function missingCommand(output: string, cwd: string, workspace: Workspace): Promise<string | undefined> {
  const command = unknownToWindows(output) ?? NO_COMMAND.exec(output)?.slice(1).find(Boolean);
  if (!command) return undefined;
  const ranFromScript = /^(?:> |\$ |yarn run )/m.test(output);
  if (ranFromScript && (await has(workspace, cwd, 'package.json')) && !(await has(workspace, cwd, 'node_modules'))) {
    const install = (await installCommand(NODE_INSTALLS, cwd, workspace)) ?? 'npm install';
    return `\`${command}\` was not found, and the project's dependencies are not installed. Run \`${install}\``;
  }
  return `\`${command}\` was not found. Install it, or correct the check's command`;
}

/** Only a dependency that a manifest declares counts: any other name may be a typo or a module yet to be written. */
export async function missingDependency(
  text: string,
  folder: string,
  places: Places,
  workspace: Workspace,
): Promise<string | undefined> {
  const nodePackage = NO_NODE_PACKAGE.exec(text)?.[1];
  if (nodePackage && (await isUninstalled(nodePackage, folder, places, workspace))) {
    const install = (await installCommand(NODE_INSTALLS, folder, workspace)) ?? 'npm install';
    return `The dependency ${nodePackage} is not installed. Run \`${install}\``;
  }
  const tool = NO_PYTHON_TOOL.exec(text)?.[1];
  const module = tool ?? NO_PYTHON_MODULE.exec(text)?.[1];
  if (!module || (!tool && !(await isRequired(module, folder, places)))) return undefined;
  const install = await installCommand(PYTHON_INSTALLS, folder, workspace);
  const step = install ? `Run \`${install}\`` : "Install the project's dependencies";
  return `${module} is not installed for the Python that runs the check. ${step}, or activate the right environment`;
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
): Promise<string | undefined> {
  for (const [file, command] of Object.entries(byFile)) if (await has(workspace, folder, file)) return command;
  return undefined;
}

/** Whether `path` is in `folder` or above it. A link that leads out of the workspace is refused, and so is there. */
async function has(workspace: Workspace, folder: string, path: string): Promise<boolean> {
  const found = ancestors(folder).map((it) => workspace.stat(posix.join(it, path)).then(Boolean, () => true));
  return (await Promise.all(found)).includes(true);
}
