import { loadProject } from '../../../src/config/load';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';

export const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
export const configured = (config) => ({ '.fix-until-green.json': JSON.stringify(config) });

export async function load(files, options = {}) {
  const root = makeFolder(files);
  return { root, ...(await loadProject(await openWorkspace(root), options)) };
}

/** Each check's command, by its name. */
export async function commands(files, options = {}) {
  return Object.fromEntries((await load(files, options)).checks.map(({ name, command }) => [name, command]));
}
