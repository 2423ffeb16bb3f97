import { configured, load } from '../config/projects';
import { focusCommand } from '../../../src/checks/focus';

export const statusOf = (result, id) => result.cases.find((it) => it.id === id)?.status;

/** The check that a config with only this command gives. */
export const checkFor = async (command, kind = 'test') =>
  (await load(configured({ checks: [{ name: 'a', kind, command }] }))).checks[0];

/** What is run for these failures of a result, if its check was `command`. */
export const focusFor = async (command, result, failures = result.failures) =>
  focusCommand(await checkFor(command), result, failures, 'sh');
