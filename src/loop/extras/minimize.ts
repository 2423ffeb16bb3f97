import { plural } from '../../events/wording';
import { combine, type FileChange, sameBytes } from '../../patch/change';
import { applyHunks, hunksOf } from '../../patch/hunks';
import { joinMoves } from '../../patch/moves';
import { StaleFileError } from '../../workspace/workspace';
import type { Attempt } from '../attempt';
import { endedAs } from '../ending';
import type { Person } from '../person';
import { isClean } from '../verify/evidence';

const TIME_LIMIT_MS = 2 * 60_000;

interface Piece {
  change: FileChange;
  index: number;
}

type Needs = Pick<Attempt, 'workspace' | 'changes' | 'verifier' | 'patcher' | 'withEdits' | 'emit'>;

interface Options {
  /** The user asked for it beforehand. */
  isWanted: boolean;
  person: Person;
  signal: AbortSignal;
  mayDrop(path: string): boolean;
}

/** Drops the hunks of a green run that its checks do not need, such as leftovers of failed attempts. Asks no model. */
export async function minimize(needs: Needs, options: Options): Promise<void> {
  const { isWanted, person } = options;
  const patches = needs.changes.iterations;
  if (patches < 2 || !(isWanted || person.engaged)) return;
  const pieces = await droppablePieces(needs, options);
  if (pieces.length < 2) return;
  const question = `The checks pass, after ${patches} patches. Drop the changes that they do not need?`;
  const detail = 'The checks run again without each change in turn, for two minutes at most. No model is asked.';
  if (!isWanted && !(await person.confirm(question, { no: 'Keep all', yes: 'Look for leftovers' }, detail))) return;

  const dropped: Piece[] = [];
  const timeUp = AbortSignal.timeout(TIME_LIMIT_MS);
  const signal = AbortSignal.any([options.signal, timeUp]);
  try {
    for (const piece of pieces)
      if (await passesWith(without([...dropped, piece], pieces), needs, signal)) dropped.push(piece);
  } catch (error) {
    // The fix is there already, so a search that is cut short gives what it has found.
    if (error !== timeUp.reason && !endedAs(error, 'over-budget') && !(error instanceof StaleFileError)) throw error;
  }
  if (!dropped.length)
    return needs.emit({ type: 'notice', level: 'info', text: 'No change was found that the checks do not need.' });
  const summary = `Drop ${plural(dropped.length, 'change')} that the checks do not need`;
  const offer = { source: 'minimizer', summary, changes: without(dropped, pieces) } as const;
  await needs.patcher.tryPatch(offer, { edits: 'source', mustPass: true });
}

/** The hunks of the files that are still as the run left them. */
async function droppablePieces({ changes, workspace }: Needs, options: Options): Promise<Piece[]> {
  const pieces: Piece[] = [];
  for (const change of joinMoves(changes.undoable()).filter(({ movedFrom }) => !movedFrom)) {
    const untouched = sameBytes(await workspace.read(change.path), change.after);
    if (untouched && options.mayDrop(change.path))
      pieces.push(...hunksOf(change).map((_, index) => ({ change, index })));
  }
  return pieces;
}

/** The changes that take the dropped pieces out of the files as they are now. */
function without(dropped: Piece[], pieces: Piece[]): FileChange[] {
  const files = [...new Set(dropped.map(({ change }) => change))];
  return combine(
    files.map((change) => {
      const kept = pieces
        .filter((piece) => piece.change === change && !dropped.includes(piece))
        .map(({ index }) => index);
      return { ...change, before: change.after, after: applyHunks(change, kept).after };
    }),
  );
}

function passesWith(changes: FileChange[], { verifier, withEdits }: Needs, signal: AbortSignal): Promise<boolean> {
  signal.throwIfAborted();
  return withEdits(changes, async (workspace) => {
    for (const check of verifier.checks) {
      const tried = await verifier.tryCheck(check, workspace, { signal });
      if (!isClean([tried])) return false;
    }
    return true;
  });
}
