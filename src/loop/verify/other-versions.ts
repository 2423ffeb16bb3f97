// Another version of a linter finds fault with code that CI passes, and a fix for it may fail there.
import { gitState, lastCommits } from '../../workspace/git-state';
import type { Workspace } from '../../workspace/workspace';
import type { Choices } from '../choices';
import type { Verifier } from './verifier';

export interface OtherVersionsNeeds {
  verifier: Verifier;
  workspace: Workspace;
  /** Each is a name, a space and a version. */
  versions?: () => Promise<string[]>;
}

const RECENT_COMMITS = 5;

/** Leaves out each detected linter that is not the pinned release, and fails only in files that nobody has touched lately. */
export async function leaveOutOtherVersions(
  { verifier, workspace, versions }: OtherVersionsNeeds,
  choices: Choices,
): Promise<void> {
  for (const { check, result } of verifier.evidence) {
    const { pin } = check.asInCi ?? {};
    if (!pin || !result.failures.length || choices.checks?.includes(check.name) || verifier.checks.length === 1)
      continue;
    const here = (await versions?.())?.find((label) => label.startsWith(`${pin.tool} `))?.split(' ')[1];
    if (!here || releaseOf(here) === releaseOf(pin.version)) continue;
    const touched = await touchedLately(workspace.root);
    if (!touched || result.failures.some(({ file }) => !file || touched.some((path) => file.startsWith(path))))
      continue;
    verifier.leaveOut(
      check,
      `It fails with ${pin.tool} ${here}, only in files that have not changed lately, and ${pin.origin} pins ${pin.version}. Install that version to have it checked.`,
    );
  }
}

const releaseOf = (version: string): string => version.split('.', 2).join();

/** Undefined where that is not known, as in a shallow clone. */
async function touchedLately(root: string): Promise<string[] | undefined> {
  const [state, commits] = await Promise.all([gitState(root), lastCommits(root, 'HEAD', RECENT_COMMITS)]);
  if (!state || !commits[0]?.paths) return undefined;
  return [...state.changed.map(({ path }) => path), ...commits.flatMap(({ paths = [] }) => paths)];
}
