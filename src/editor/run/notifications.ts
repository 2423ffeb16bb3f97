import type { RunEvent } from '../../events/events';
import { OUTCOME_LABELS } from '../../events/wording';
import { notify } from '../messages';
import { PANEL_VIEW, commandId } from '../names';

const SHOW_PANEL = `${PANEL_VIEW}.focus`;

/** What a user who cannot see the panel must still hear of. */
export function announce(event: RunEvent): void {
  if (event.type === 'review-requested') {
    notify('info', 'A patch is waiting for your review.', { title: 'Review', command: commandId('openReview') });
  } else if (event.type === 'question-asked') {
    notify('info', event.question.text, { title: 'Answer', command: SHOW_PANEL });
  } else if (event.type === 'run-finished' && event.outcome !== 'cancelled') {
    const text = `${OUTCOME_LABELS[event.outcome]}: ${event.reason}`;
    notify(event.outcome === 'error' ? 'error' : 'info', text, { title: 'Show the Run', command: SHOW_PANEL });
  }
}
