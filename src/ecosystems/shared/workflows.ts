import type { Folder } from '../folder';

const FOLDER = '.github/workflows';

/** For a setting that only one ecosystem can recognise, wherever in CI it stands. */
export async function textOfWorkflows(root: Folder): Promise<string> {
  const names = await root.at(FOLDER).names();
  return root.at(FOLDER).text(...names.filter((name) => /\.ya?ml$/.test(name)));
}
