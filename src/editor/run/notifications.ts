import type { RunEvent } from '../../events/events';
import { OUTCOME_LABELS } from '../../events/wording';
import { PANEL_VIEW, commandId } from '../names';
import type { Toast } from '../toast';

const SHOW_PANEL = `${PANEL_VIEW}.focus`;
export const SHOW_RUN = { title: 'Show the Run', command: SHOW_PANEL };

/** What a user who cannot see the panel must still hear of, for as long as it holds. */
export function announce(event: RunEvent, toast: Toast, isPanelVisible: boolean): void {
  if (['patch-decided', 'question-answered', 'run-finished'].includes(event.type)) toast.hide();
  if (isPanelVisible) return;
  if (event.type === 'review-requested') {
    const review = { title: 'Review', command: commandId('openReview') };
    toast.show('A patch is waiting for your review.', review, { waits: true });
  } else if (event.type === 'question-asked') {
    toast.show(event.question.text, { title: 'Answer', command: SHOW_PANEL }, { waits: true });
  } else if (event.type === 'run-finished' && event.outcome !== 'cancelled') {
    toast.show(`${OUTCOME_LABELS[event.outcome]}: ${event.reason}`, SHOW_RUN);
  }
}
