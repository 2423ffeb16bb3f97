import { loadProject } from '../../../src/config/load';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';

export const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
export const configured = (config) => ({ '.fix-until-green.json': JSON.stringify(config) });

/** On Windows, a line as it would be written for sh, so that one expectation serves both. test/windows has cmd's own. */
export function asForSh(line) {
  if (process.platform !== 'win32' || !line) return line;
  return line
    .replaceAll('\\', '/')
    .replaceAll('Scripts/python.exe', 'bin/python')
    .replace(/(?<=mvnw)\.cmd|(?<=gradlew)\.bat/, '')
    .replace(/(?<=^|&& )python |(?<=^`)python (?=-m)/g, 'python3 ')
    .replace(/^ruby (?=bin\/)|^powershell -Command /, '')
    .replace(/%(\w+)%/g, '$$$1')
    .replace(/ (?:--config|-C) Debug/g, '');
}

export async function load(files, options = {}) {
  const project = await loadAsWritten(files, options);
  if (process.platform !== 'win32') return project;
  const inSh = (check) => ({
    ...check,
    command: asForSh(check.command),
    focus: asForSh(check.focus),
    fix: asForSh(check.fix),
  });
  return {
    ...project,
    checks: project.checks.map(inSh),
    leftOut: project.leftOut.map((it) => ({ ...it, what: asForSh(it.what) })),
  };
}

export async function loadAsWritten(files, options = {}) {
  const root = makeFolder(files);
  return { root, ...(await loadProject(await openWorkspace(root), options)) };
}

/** Each check's command, by its name. */
export async function commands(files, options = {}) {
  return Object.fromEntries((await load(files, options)).checks.map(({ name, command }) => [name, command]));
}
