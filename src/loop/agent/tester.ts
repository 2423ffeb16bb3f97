import type { FileChange } from '../../patch/change';
import { bulleted } from '../findings';
import { type Evidence, shownToModel } from '../verify/evidence';
import { type Agent, consult } from './conversation';
import { diffText } from './diff-text';

const LONGEST_DIFF = 120_000;

/** A tester's view of a failure that the builder is stuck on, as words for the builder. */
export async function diagnose(agent: Agent, changes: readonly FileChange[], evidence: Evidence): Promise<string> {
  const call = await consult(agent, {
    role: 'tester',
    tools: ['submit_review'],
    task: `Diagnose these failures. This diff is applied already, and did not fix them:\n${agent.reader().mask(diffText(changes, LONGEST_DIFF))}`,
    situation: { failing: shownToModel(evidence) },
  });
  const findings = (call?.input.findings ?? []).map(({ path, message }) => ({ path: path ?? null, message }));
  return findings.length ? `A tester who looked at it afresh says:\n${bulleted(findings)}` : '';
}
