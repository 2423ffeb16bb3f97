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
 * `[pattern, answer]`; the answer is an option's id, a text, or a function of the question.
 */
export async function attend(project, { request = {}, settings = {}, reviews = [accept], answers = [], onEvent } = {}) {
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
      openModel: () => openModel(loaded, TEST_KEY),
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
    },
  );
  const state = await run.finished;
  return { ...resultOf(state), ...seen, state };
}
