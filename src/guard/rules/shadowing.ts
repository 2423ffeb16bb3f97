import { posix } from 'node:path';
import type { FileChange } from '../../patch/change';
import type { Objection } from '../objection';
import type { Policy } from '../policy';
import { shows } from '../signs';

/** A new module with the name of a test runner is loaded in its place. */
export function shadowedTool({ path, before }: FileChange, policy: Policy): Objection | undefined {
  if (before) return undefined;
  const importRoots = ['.', ...policy.checkFolders].flatMap((folder) => [folder, posix.join(folder, 'src')]);
  const shadows =
    shows(path, 'shadowing') ||
    importRoots.some((root) => shows(posix.relative(`/${root}`, `/${path}`).toLowerCase(), 'shadowingAtRoot'));
  if (!shadows) return undefined;
  return {
    kind: 'shadowed-tool',
    level: 'warning',
    path,
    message: `${path} would be loaded in place of a part of the tool that checks the code.`,
  };
}
