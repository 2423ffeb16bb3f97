import type { Folder } from '../../ecosystems/folder';
import type { Step } from './step';
import { fieldsOf, itemsOf, readYaml, stringsOf } from '../../ecosystems/shared/data-files';

const FILE = '.pre-commit-config.yaml';

/** Hooks run in environments of their own and often rewrite files, so they only say which tools matter. */
export async function preCommitSteps(root: Folder): Promise<Step[]> {
  const hooks = itemsOf((await readYaml(root, FILE)).repos).flatMap((repo) => itemsOf(fieldsOf(repo).hooks));
  return hooks
    .map(fieldsOf)
    .filter(({ stages = 'commit' }) => stringsOf(stages).some((stage) => /(?:commit|push)$/.test(stage)))
    .flatMap(({ id }) => stringsOf(id))
    .map((line) => ({ line, isName: true, cwd: '.', origin: FILE }));
}
