import { LOCAL_SHELL } from '../../shell/shell';

/** Names a folder outside the user's tree, on any backend. It lasts for the run, so a second build is incremental. */
export const SCRATCH_VARIABLE = 'FIX_UNTIL_GREEN_SCRATCH';

/** The shell word for a folder in which `tool` can build the project at `cwd` without littering it. */
export function buildFolder(tool: string, cwd: string): string {
  const name = cwd === '.' ? tool : `${tool}-${cwd.replace(/[^\w.]/g, (sign) => `-${sign.charCodeAt(0)}-`)}`;
  return LOCAL_SHELL === 'cmd' ? `"%${SCRATCH_VARIABLE}%\\${name}"` : `"$${SCRATCH_VARIABLE}/${name}"`;
}
