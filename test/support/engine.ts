// Runs the engine in this process, with a scripted person at the keyboard.
import assert from 'node:assert/strict';
import path from 'node:path';
import { loadProject } from '../../src/config/load';
import { loadSettings } from '../../src/config/user-settings';
import { startRun } from '../../src/engine/start';
import { openModel } from '../../src/model/open';
import { resultOf } from '../../src/publish/result';
import { openWorkspace } from '../../src/workspace/disk';
import { TEST_KEY } from './cli';
import { PROJECT_ROOT } from './folders';

export const accept = ({ changes }) => ({ accepted: changes });
export const reject = (reason?: string) => () => ({ accepted: [], reason });

/**
 * `project` is from `openProject`. Each of `reviews` decides one proposal, and the last repeats. Each of `answers` is
 * `[pattern, answer]`; the answer is an option's id, a text, or a function of the question. `host` overrides the rest.
 */
export async function attend(
  project,
  { request = {}, settings = {}, reviews = [accept], answers = [], onEvent, host = {} } = {},
) {
  const { root, env } = project;
  const loaded = await loadSettings(env, { tester: 'never', ...settings });
  const seen = { events: [], proposals: [], questions: [] };
  const run = startRun(
    { root, workflow: 'fix', ...request },
    {
      settings: loaded,
      env,
      installFolder: path.join(PROJECT_ROOT, 'dist'),
      loadProject: async () => loadProject(await openWorkspace(root), { env }),
      openModel: (chosen) => openModel(chosen, TEST_KEY),
      pins: () => [],
      onEvent(event) {
        seen.events.push(event);
        onEvent?.(event, run);
      },
      approver: {
        async review(proposal) {
          return reviews[Math.min(seen.proposals.push(proposal), reviews.length) - 1](proposal, run);
        },
        async ask(question) {
          seen.questions.push(question);
          const [, answer] =
            [...answers, [/Drop the changes/, 'no']].find(([pattern]) => pattern.test(question.text)) ?? [];
          assert.ok(answer, `no answer is scripted for: ${question.text}`);
          return [typeof answer === 'function' ? await answer(question, run) : answer].flat();
        },
      },
      ...host,
    },
  );
  const state = await run.finished;
  return { ...resultOf(state), ...seen, state };
}

/** The same with automatic approval and nobody there. */
export const unattended = (project, options = {}) =>
  attend(project, { ...options, settings: { approval: 'auto', ...options.settings }, host: { approver: undefined } });

/** A shell fragment that holds its command up until `atPause` has acted. */
export const PAUSE = 'echo paused; read go';

/** For `onEvent`: calls `act` with the number of the pause, counted from 1, whenever a command has paused. */
export function atPause(act) {
  let count = 0;
  return (event, run) => {
    if (event.type !== 'output' || !event.data.includes('paused')) return;
    act(++count, run);
    run.write('\n');
  };
}
