import type { Folder } from '../folder';

export const WORKFLOWS = '.github/workflows';

/** For a setting that only one ecosystem can recognise, wherever in CI it stands. */
export async function textOfWorkflows(root: Folder): Promise<string> {
  const names = await root.at(WORKFLOWS).names();
  return root.at(WORKFLOWS).text(...names.filter((name) => /\.ya?ml$/.test(name)));
}
