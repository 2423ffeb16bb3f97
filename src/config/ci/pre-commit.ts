import type { Folder } from '../../ecosystems/folder';
import { CHANGES_RULES, type Step } from './step';
import { fieldsOf, itemsOf, readYaml, stringsOf } from '../../ecosystems/shared/data-files';

const FILE = '.pre-commit-config.yaml';

/** Hooks run in environments of their own and often rewrite files, so most only say which tools matter. */
export async function preCommitSteps(root: Folder): Promise<Step[]> {
  const config = await readYaml(root, FILE);
  const hooks = itemsOf(config.repos).flatMap((repo) => itemsOf(fieldsOf(repo).hooks));
  return hooks
    .map(fieldsOf)
    .filter(({ stages = 'commit' }) => stringsOf(stages).some((stage) => /(?:commit|push)$/.test(stage)))
    .flatMap(
      ({
        id,
        entry,
        language,
        args,
        files,
        exclude,
        pass_filenames: takesFiles,
        additional_dependencies: more,
      }): Step[] => {
        const names = stringsOf(id).map((line) => ({
          line,
          isName: true,
          isNarrowed: !!(files ?? exclude ?? config.exclude ?? config.files),
          hasOptions: !!(files ?? exclude) || itemsOf(more).length > 0 || CHANGES_RULES.test(stringsOf(args).join(' ')),
          cwd: '.',
          origin: FILE,
        }));
        const isWhole = takesFiles === false && /^(?:system|unsupported)$/.test(stringsOf(language).join());
        const line = stringsOf([entry, args]).join(' ');
        return isWhole
          ? [{ line, cwd: '.', origin: FILE, title: names[0]?.line, job: names[0]?.line, jobWord: 'hook' }]
          : names;
      },
    );
}
