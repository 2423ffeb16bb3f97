import assert from 'node:assert/strict';
import { diagnoseEnvironment } from '../../../src/checks/environment';
import { focusCommand } from '../../../src/checks/focus';
import { placeOf } from '../checks/support';
import { configured, load } from '../config/projects';
import { policyOf } from '../guard/support';

export const listed = ({ failures }) => failures.map((it) => `${it.kind} ${it.id} at ${placeOf(it)}`);

export const focused = (result, focus: string) =>
  focusCommand({ ...result.check, focus }, result, result.failures, 'sh');

export const advice = async (result) => (await diagnoseEnvironment(result.check, result, result.workspace))?.message;

/** Each check that runs with no config: its command, then what focuses or fixes it. */
export async function checksOf(files) {
  const { checks } = await load(files);
  return checks.map(({ kind, command, focus, fix }) =>
    [command, kind === 'test' ? focus : fix].filter(Boolean).join(' | '),
  );
}

/** Each list is of paths with spaces between. */
export async function assertProtected(lists: { tests: string; config: string; source: string }) {
  const { policy } = await policyOf();
  const wrong = (list, isRight) => list.split(/\s+/).filter((path) => !isRight(path));
  assert.deepEqual(
    wrong(lists.tests, (path) => policy.isTest(path)),
    [],
  );
  assert.deepEqual(
    wrong(lists.config, (path) => policy.whyProtected(path)),
    [],
  );
  assert.deepEqual(
    wrong(lists.source, (path) => !policy.isWatched(path)),
    [],
  );
}

export const statusOf = (result, id) => result.cases.find((it) => it.id === id)?.status;

/** The check that a config with only this command gives. */
export const checkFor = async (command, kind = 'test') =>
  (await load(configured({ checks: [{ name: 'a', kind, command }] }))).checks[0];

/** What is run for these failures of a result, if its check was `command`. */
export const focusFor = async (command, result, failures = result.failures) =>
  focusCommand(await checkFor(command), result, failures, 'sh');
