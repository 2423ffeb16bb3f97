// What is put to the user before an acceptance that would cover more than they have seen.
import * as vscode from 'vscode';
import type { Finding } from '../../events/patches';
import type { CurrentChange } from './current-change';
import { type Change, isObjection, type PatchReview, type Verdict } from './patch-review';

const MOST_LISTED = 10;

/** Undefined if the user backs out. Enter sends it back. */
export async function askAboutObjections(objections: readonly Finding[]): Promise<Verdict | undefined> {
  const answer = await vscode.window.showWarningMessage(
    'The second reader objects.',
    { modal: true, detail: objections.map(({ message }) => message).join('\n\n') },
    'Send Back',
    'Accept Anyway',
  );
  return answer && (answer === 'Send Back' ? 'reject' : 'accept');
}

/** Only one file is on show at a time, so accepting the whole patch must not delete or overrule anything unseen. */
export async function mayAcceptUnseen(review: PatchReview, current: CurrentChange): Promise<boolean> {
  const cautionsOn = (change: Change): string[] => {
    const { path, after } = change.file.proposed;
    const warnings = unseenWarningsOn(change, review, current.seen).map(({ message }) => message);
    return [...(after ? [] : [`It deletes ${path}.`]), ...warnings];
  };
  const risky = review.open.filter((change) => !current.seen.has(change) && cautionsOn(change).length);
  if (!risky[0]) return true;
  const answer = await vscode.window.showWarningMessage(
    'You have not seen all of this patch.',
    { modal: true, detail: [...new Set(risky.flatMap(cautionsOn))].slice(0, MOST_LISTED).join('\n') },
    'Show Me',
    'Accept All',
  );
  if (answer === 'Show Me') await current.moveTo(risky[0]);
  return answer === 'Accept All';
}

/** A guard's warning that is on several changes has been seen once one of them has. */
export function unseenWarningsOn(change: Change, review: PatchReview, seen: ReadonlySet<Change>): Finding[] {
  const known = [...seen].flatMap((other) => review.findingsOn(other));
  return review
    .findingsOn(change)
    .filter((finding) => finding.severity === 'blocker' && !isObjection(finding) && !known.includes(finding));
}
