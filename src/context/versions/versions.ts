// The versions of the runtimes and runners that the checks start on this machine. What is not certain is left unsaid.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { commandEnvironment } from '../../backends/environment';
import { type Call, callsOf } from '../../config/commands/calls';
import { rootAsItIsNow } from '../../config/folder';
import type { Check } from '../../config/project';
import type { Workspace } from '../../workspace/workspace';
import { findProgram, foldersUp, type Place, textAt } from './programs';
import { goAt, javaAt, nodeAt, plainRuntime, pythonAt, type Runtime, rustAt, virtualenvAt } from './runtimes';

const NODE_TOOLS = /^(?:jest|vitest|mocha|ava|tap|tape|jasmine|uvu|playwright|eslint|prettier|tsc|tsx|ts-node)$/;
const PYTHON = /^(?:python[\d.]*|pypy[\d.]*)$/;
const PYTHON_TOOLS = /^(?:pytest|mypy|pyright|ruff|flake8|pylint|black|isort)$/;
/** After these, a name no longer means the program that is on PATH now. */
const CHANGES_ENVIRONMENT = /^(?:source|\.|eval|nvm|fnm|n|volta|mise|asdf|pyenv|rvm|sdk|conda|mamba|micromamba|uvx)$/;
const PYTHON_MANAGER = /^(?:uv|poetry|pipenv|pdm|hatch)$/;
const CHOOSES_PACKAGES = /^(?:-p|-w|--(?:python|with|isolated|project|package))/;

/** Asks each runtime once, starting now, so that the answers are there when the first checks end. */
export function watchVersions(
  checks: readonly Check[],
  workspace: Workspace,
  env: NodeJS.ProcessEnv,
): () => Promise<string[]> {
  const asked = new Map<string, Promise<Runtime | undefined>>();
  const once: Once = (key, find) => asked.get(key) ?? asked.set(key, find()).get(key) ?? find();
  // Packages are looked up each time, as an install may have changed them.
  const list = async (): Promise<string[]> => {
    const root = rootAsItIsNow(workspace);
    const all = checks
      .filter(({ heldOut }) => !heldOut.length)
      .map(async (check) => {
        const calls = await callsOf(check.command, root.at(check.cwd), check.env);
        return { check, labels: await labelsOf(calls.slice(0, 200), workspace.root, env, once) };
      });
    const found = await Promise.all(all).catch(() => []);
    const labels = [...new Set(found.flatMap(({ labels }) => labels))];
    const nameOf = (label: string): string => label.split(' ')[0] ?? '';
    return labels.map((label) => {
      if (labels.every((other) => other === label || nameOf(other) !== nameOf(label))) return label;
      return `${label} (${found.flatMap((one) => (one.labels.includes(label) ? one.check.name : [])).join(', ')})`;
    });
  };
  void list();
  return list;
}

type Once = (key: string, find: () => Promise<Runtime | undefined>) => Promise<Runtime | undefined>;

async function labelsOf(calls: Call[], root: string, hostEnv: NodeJS.ProcessEnv, once: Once): Promise<string[]> {
  const ownEnv = commandEnvironment(hostEnv, {});
  const labels: (string | undefined)[] = [];
  /** The Python that the call before has chosen for this one, by `-m` or as a manager. */
  let chosen: { python: Runtime | undefined } | undefined;
  for (const [index, call] of calls.entries()) {
    const { program, word, args, ownArgs, delegates } = call;
    const isFetching = /^(?:npx|pnpx|bunx)$/.test(program) && ownArgs.some((one) => CHOOSES_PACKAGES.test(one));
    if (CHANGES_ENVIRONMENT.test(program) || isFetching) break;
    const cwd = path.resolve(root, call.folder.path);
    const place: Place = { root, cwd, env: commandEnvironment(hostEnv, call.env), ownEnv };
    const at = (name: string, runtimeAt: typeof nodeAt, file = findProgram(name, place)): ReturnType<Once> =>
      file ? once(JSON.stringify([file, cwd, call.env]), () => runtimeAt(file, place)) : Promise.resolve(undefined);
    const given = chosen;
    chosen = undefined;

    if (PYTHON_MANAGER.test(program) && delegates) {
      chosen = { python: await managedPython(call, place) };
    } else if (PYTHON.test(program) || PYTHON_TOOLS.test(program)) {
      const python = given ? given.python : await at(word, pythonAt);
      if (delegates) chosen = { python };
      labels.push(python?.label, PYTHON.test(program) ? undefined : await pythonPackage(program, python));
    } else if (program === 'node' || NODE_TOOLS.test(program)) {
      // Package managers put the project's own programs first.
      const isManaged = call.via.length > 0 || /^(?:npx|npm|pnpm|yarn|node)$/.test(calls[index - 1]?.program ?? '');
      if (calls.slice(0, index).some((one) => /^bunx?$/.test(one.program))) continue;
      const node = program === 'node' ? word : 'node';
      const local = isManaged && node === 'node' ? installed(cwd, '.bin/node') : undefined;
      labels.push((await at(node, nodeAt, local))?.label);
      if (program !== 'node' && (isManaged || word.includes('node_modules')))
        labels.push(await nodePackage(program, cwd));
    } else if (program === 'go') {
      labels.push((await at(word, goAt))?.label);
    } else if (word === 'cargo' && !args[0]?.startsWith('+')) {
      labels.push((await at('rustc', rustAt))?.label);
    } else if (/^(?:java|mvnw?)$/.test(program)) {
      const home = program === 'java' ? undefined : place.env.JAVA_HOME;
      labels.push((await javaAt(findProgram(program === 'java' ? word : 'java', place), home))?.label);
    } else if (/^(?:ruby|php|deno|bun)$/.test(word) || /^(?:bundle|phpunit)$/.test(program)) {
      const name = { bundle: 'ruby', phpunit: 'php' }[program] ?? word;
      labels.push((await at(name, () => plainRuntime(name, place)))?.label);
    }
  }
  return labels.filter((label) => label !== undefined);
}

/** Known only where the manager keeps the environment in the project, and is not told to use another. */
async function managedPython({ program, ownArgs }: Call, { cwd, env }: Place): Promise<Runtime | undefined> {
  const isElsewhere = program === 'uv' ? env.UV_PROJECT_ENVIRONMENT : env.VIRTUAL_ENV || program === 'hatch';
  if (isElsewhere || ownArgs.some((word) => CHOOSES_PACKAGES.test(word))) return undefined;
  return virtualenvAt(path.join(cwd, '.venv'));
}

async function pythonPackage(name: string, python: Runtime | undefined): Promise<string | undefined> {
  for (const folder of python?.packageFolders ?? []) {
    const names = await readdir(folder).catch(() => []);
    const found = names.find((one) => one.startsWith(`${name}-`) && one.endsWith('.dist-info'));
    if (found) return `${name} ${found.slice(name.length + 1, -'.dist-info'.length)}`;
  }
  return undefined;
}

async function nodePackage(program: string, cwd: string): Promise<string | undefined> {
  const name = program === 'tsc' ? 'typescript' : program;
  const manifest = installed(cwd, `${name}/package.json`);
  const version = manifest && /"version":\s*"(\d[\w.+-]*)"/.exec(await textAt(manifest))?.[1];
  return version && `${name} ${version}`;
}

function installed(cwd: string, file: string): string | undefined {
  return foldersUp(cwd)
    .map((folder) => path.join(folder, 'node_modules', file))
    .find((one) => existsSync(one));
}
