import type { Folder } from '../../../ecosystems/folder';
import { type Fields, fieldsOf, itemsOf, readYaml, stringsOf } from '../../../ecosystems/shared/data-files';
import type { Step } from './step';

const FILE = '.pre-commit-config.yaml';
/** Among the options that a hook gives its linter. */
const CHANGES_RULES =
  /(?<!\S)(?:-E|-c |--(?:enable|select|extend|ignore|(?:dis)?allow|config|build-tags|preset|preview|strict))/;

/** Hooks run in environments of their own and often rewrite files, so most only say which tools matter. */
export async function preCommitSteps(root: Folder): Promise<Step[]> {
  const config = await readYaml(root, FILE);
  const text = await root.text(FILE);
  // A commit is followed by its tag, in a comment.
  const tagOf = (rev = ''): string => /^\s*#\s*frozen: *(\S+)/.exec(text.split(rev)[1] ?? '')?.[1] ?? rev;
  const hooks = itemsOf(config.repos)
    .map(fieldsOf)
    .flatMap(({ hooks, rev }) =>
      itemsOf(hooks).map((hook): Fields => ({
        ...fieldsOf(hook),
        version: /^v?(\d+\.[\d.]+)$/.exec(tagOf(stringsOf(rev)[0]))?.[1],
      })),
    );
  return hooks
    .filter(({ stages = 'commit' }) => stringsOf(stages).some((stage) => /(?:commit|push)$/.test(stage)))
    .flatMap((hook) => stepsOfHook(hook, config));
}

function stepsOfHook(hook: Fields, config: Fields): Step[] {
  const { id, entry, language, args, files, exclude } = hook;
  const [name] = stringsOf(id);
  const common = { cwd: '.', origin: FILE };
  if (hook.pass_filenames === false && /^(?:system|unsupported)$/.test(stringsOf(language).join()))
    return [{ ...common, line: stringsOf([entry, args]).join(' '), title: name, job: name, jobWord: 'hook' }];
  const isNarrowed = !!(files ?? exclude ?? config.exclude ?? config.files);
  const words = stringsOf(args).filter((word) => !word.endsWith('=pyproject.toml'));
  const hasOptions =
    !!(files ?? exclude) || itemsOf(hook.additional_dependencies).length > 0 || CHANGES_RULES.test(words.join(' '));
  return name
    ? [{ ...common, line: name, isName: true, isNarrowed, hasOptions, version: stringsOf(hook.version)[0] }]
    : [];
}
