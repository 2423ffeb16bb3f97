import type { FileChange } from '../../patch/change';
import { bulleted } from '../findings';
import { type Evidence, shownToModel } from '../verify/evidence';
import type { Agent } from './agent';
import { consult } from './conversation';
import { diffText } from './diff-text';
import { roomFor } from './window';

const LONGEST_DIFF = 120_000;

/** A tester's view of a failure that the builder is stuck on, as words for the builder. */
export async function diagnose(agent: Agent, changes: readonly FileChange[], evidence: Evidence): Promise<string> {
  const brief = { role: 'tester', tools: ['submit_review'], task: '' } as const;
  const diff = diffText(changes, Math.min(LONGEST_DIFF, (await roomFor(agent, brief)).bytes / 2));
  const call = await consult(agent, {
    ...brief,
    task: `Diagnose these failures. This diff is applied already, and did not fix them:\n${agent.reader().mask(diff)}`,
    situation: { failing: shownToModel(evidence) },
  });
  const findings = (call?.input.findings ?? []).map(({ path, message }) => ({ path: path ?? null, message }));
  return findings.length ? `A tester who looked at it afresh says:\n${bulleted(findings)}` : '';
}
