import { RunEnded } from '../ending';
import type { Person } from '../person';
import type { Agent } from './agent';
import { consult } from './conversation';

/** The list of tests to write, as the model proposed it and the user left it. */
export async function planTests(agent: Agent, person: Person): Promise<string> {
  const call = await consult(agent, {
    role: 'planner',
    tools: ['propose_tests'],
    task: 'Propose the tests for the goal.',
    situation: { failing: [], patterns: true },
    signaturesOnly: true,
  });
  if (!call)
    throw new RunEnded('stalled', 'The model proposed no list of tests; describe the goal in more detail.', {
      next: { message: 'hint' },
    });

  const proposed = call.input.tests.map((test) => test.replace(/\s+/g, ' ').trim()).join('\n');
  const approved = await person.write(
    'These tests will be written, one a line. Edit the list or approve it.',
    proposed,
  );
  if (approved === undefined && person.approval === 'ask') {
    const reason = 'The list of tests needs approval, and nobody is there to give it.';
    throw new RunEnded('needs-human', reason, { next: { approve: true } });
  }
  if (approved?.trim() === '')
    throw new RunEnded('cancelled', 'The list of tests was emptied; start again with another goal.');
  return approved ?? proposed;
}
