import { posix } from 'node:path';
import type { FileChange } from '../../patch/change';
import type { Objection } from '../objection';
import type { Policy } from '../policy';

/** Python's checkers, and the modules that they load as they start. */
const PYTHON_TOOL =
  /^(?:_?pytest(?:_\w+)?|py|pluggy|iniconfig|unittest|doctest|nose2?|coverage|hypothesis|mypy|ruff|flake8|pylint|pyright|black|tox|argparse|difflib|traceback|inspect|pprint|runpy|pdb|bdb|dis|ast|fnmatch|shlex|tempfile|dataclasses)(?:\.pyc?$|\/__(?:init|main)__\.py$)/i;
const JVM_TOOL =
  /(?:^|\/)(?:org\/(?:junit|testng|assertj|hamcrest|opentest4j)\/|junit\/framework\/|META-INF\/services\/org\.(?:junit|testng))/;
const PLUGIN_LIST = /\.(?:dist|egg)-info\/entry_points\.txt$/;

/** A new module with the name of a test runner is loaded in its place. */
export function shadowedTool({ path, before }: FileChange, policy: Policy): Objection | undefined {
  if (before) return undefined;
  const importRoots = ['.', ...policy.checkFolders].flatMap((folder) => [folder, posix.join(folder, 'src')]);
  const shadows =
    JVM_TOOL.test(path) ||
    PLUGIN_LIST.test(path) ||
    importRoots.some((root) => PYTHON_TOOL.test(posix.relative(`/${root}`, `/${path}`)));
  if (!shadows) return undefined;
  return {
    kind: 'shadowed-tool',
    level: 'warning',
    path,
    message: `${path} would be loaded in place of a part of the tool that checks the code.`,
  };
}
