import { type FileChange, sameBytes, textOf } from '../patch/change';
import { joinMoves } from '../patch/moves';
import { takesBack } from '../patch/takes-back';
import { askGit, readBlobs } from './git-reading';

/**
 * The files in which a run's net changes take back much of the user's uncommitted change. A run that commits must give
 * the commit on which it began, or its own commits look like such changes.
 */
export async function takenBack(
  root: string,
  ownChanges: readonly FileChange[],
  baseCommit = 'HEAD',
): Promise<string[]> {
  const changes = joinMoves(ownChanges);
  const names = changes.flatMap(({ path, movedFrom = path }) => [path, movedFrom].map((at) => `${baseCommit}:./${at}`));
  const [hasCommit, blobs] = await Promise.all([
    askGit(root, ['rev-parse', '--verify', baseCommit]),
    readBlobs(root, names),
  ]);
  if (!hasCommit) return [];
  const isTakenBack = ({ before, after, movedFrom }: FileChange, index: number): boolean => {
    const [atPath, committed] = blobs.slice(2 * index, 2 * index + 2);
    // The user had moved or deleted the file that was here.
    if (movedFrom && atPath && committed === null) return true;
    if (committed === undefined || sameBytes(committed, before)) return false;
    // Choosing a side in a conflict is no taking back.
    if (/^<{7} /m.test(textOf(before))) return false;
    return takesBack(textOf(committed), textOf(before), textOf(after));
  };
  return changes.filter(isTakenBack).map(({ path }) => path);
}
