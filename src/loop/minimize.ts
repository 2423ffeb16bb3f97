import { plural } from '../events/wording';
import { combine, type FileChange, sameBytes } from '../patch/change';
import { applyHunks, hunksOf } from '../patch/hunks';
import { approve } from './approval';
import type { Referee } from './referee';
import { cheatsIn, countOf } from './standing';
import type { Phase } from './workflows';

const TIME_LIMIT_MS = 2 * 60_000;

interface Piece {
  change: FileChange;
  index: number;
}

/** Drops the hunks of a green run that its checks do not need, such as leftovers of failed attempts. Asks no model. */
export async function minimize(referee: Referee, phase: Phase): Promise<void> {
  const { attempt } = referee;
  const { person, choices, policy, store } = attempt.session;
  const patches = store.state.checkpoints.filter(({ iteration }) => iteration !== undefined).length;
  if (patches < 2 || !(choices.minimize || person.engaged)) return;
  const pieces = await droppablePieces(referee, (path) => !policy.isWatched(path));
  if (pieces.length < 2) return;
  const labels = { no: 'Keep all', yes: 'Look for leftovers' };
  const detail = 'The checks run again without each change in turn, for two minutes at most. No model is asked.';
  if (
    !choices.minimize &&
    !(await person.confirm(
      `The checks pass, after ${patches} patches. Drop the changes that they do not need?`,
      labels,
      detail,
    ))
  )
    return;

  const dropped: Piece[] = [];
  const deadline = Date.now() + TIME_LIMIT_MS;
  for (const piece of pieces) {
    if (Date.now() < deadline && (await passesWith(referee, without([...dropped, piece], pieces), deadline)))
      dropped.push(piece);
  }
  if (!dropped.length)
    return attempt.emit({ type: 'notice', level: 'info', text: 'No change was found that the checks do not need.' });

  const summary = `Drop ${plural(dropped.length, 'change')} that the checks do not need`;
  const { changes } = await approve(referee, phase, {
    source: 'minimizer',
    summary,
    changes: without(dropped, pieces),
  });
  if (!changes.length) return;
  const mark = attempt.ledger.mark;
  await attempt.ledger.apply(changes, { summary, kind: 'patch' });
  const standing = await referee.round({ inFull: true });
  if (countOf(standing, 'open') || cheatsIn(standing).length) {
    await attempt.ledger.undoTo(mark, `Undo "${summary}"`);
    await referee.round({ inFull: true });
  }
  referee.announce();
}

/** The hunks of the files that are still as the run left them. */
async function droppablePieces({ attempt }: Referee, mayDrop: (path: string) => boolean): Promise<Piece[]> {
  const pieces: Piece[] = [];
  for (const change of attempt.ledger.net()) {
    const untouched = sameBytes(await attempt.workspace.read(change.path), change.after);
    if (untouched && mayDrop(change.path)) pieces.push(...hunksOf(change).map((_, index) => ({ change, index })));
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

async function passesWith(referee: Referee, changes: FileChange[], deadline: number): Promise<boolean> {
  const { attempt, scope, census } = referee;
  const timeUp = AbortSignal.timeout(Math.max(deadline - Date.now(), 0));
  const signal = AbortSignal.any([attempt.session.signal, timeUp]);
  try {
    return await attempt.trying(changes, async (workspace) => {
      for (const check of referee.checks) {
        const usual = census.referenceFor(check.name);
        const result = await referee.watching(() =>
          attempt.commands.check(check, { workspace, purpose: 'trial', usual, signal }),
        );
        if (scope.sort(result).open.length || census.copy().weigh(result, true).objections.length) return false;
      }
      return true;
    });
  } catch (error) {
    if (error === timeUp.reason) return false;
    throw error;
  }
}
