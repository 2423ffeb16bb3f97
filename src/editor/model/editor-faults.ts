import { UserError, codeOf, messageOf } from '../../events/errors';
import { tidy } from '../../model/faults';
import { ContextOverflowError } from '../../model/model';
import { PassingFault } from '../../model/retry';

export const LARGER_MODEL = 'Choose a model with a larger context.';
/** The editor does not pass on how long the server asked for, and blocks an extension that asks too often. */
const WAITS_MS = [5000, 15_000, 30_000, 60_000, 60_000];

/** The editor's API has codes for few faults. Copilot tells the rest by an error's name or its words. */
export function explainEditorFault(error: unknown, model: string, tries: number): Error {
  const kind = error instanceof Error ? error.name : '';
  const said = tidy(messageOf(error), undefined);
  const later = 'Try again later, or choose another model.';
  if (kind === 'ChatQuotaExceeded')
    return new UserError(`Your quota for ${model} is spent (${said}). Choose another model, or wait for it to renew.`);
  if (kind === 'ChatRateLimited') {
    const hints = { waitMs: WAITS_MS[tries - 1], mostTries: WAITS_MS.length + 1, advice: later };
    return new PassingFault(`${model} is limiting requests`, hints);
  }
  if (/exceeds (the )?token limit|prompt token count of \d+ exceeds/i.test(said))
    return new ContextOverflowError(`The conversation is too long for ${model}. ${LARGER_MODEL}`);
  if (codeOf(error) === 'NoPermissions')
    return new UserError(
      `Fix Until Green was not allowed to use ${model}. Start again and allow it, or choose another model.`,
    );
  if (codeOf(error) === 'Blocked') return new UserError(`${model} is over its quota or rate limit. ${later}`);
  return new UserError(`${model} could not answer (${said}). Try again, or choose another model.`);
}
