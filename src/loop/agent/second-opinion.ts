import type { Objection } from '../../guard/objection';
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

/** What a reviewer who has seen none of the builder's reasoning finds in the final diff. */
export async function review(
  agent: Agent,
  changes: readonly FileChange[],
  doubts: readonly Pick<Objection, 'path' | 'message'>[],
): Promise<Objection[]> {
  const questioned = doubts.length ? `\n\nThe guards noted this:\n${bulleted(doubts)}` : '';
  const call = await consult(agent, {
    role: 'reviewer',
    tools: ['submit_review'],
    task: `Review this diff, with which the checks pass:\n${agent.reader().mask(diffText(changes, LONGEST_DIFF))}${questioned}`,
    situation: { failing: [], changed: changes.map(({ path }) => path) },
  });
  if (!call) return [{ kind: 'review', level: 'warning', path: null, message: 'The reviewer gave no result.' }];
  return call.input.findings.map(({ path, severity, message }) => ({
    kind: 'review',
    level: /^(blocker|critical|high|error)$/i.test(severity) ? 'warning' : 'note',
    path: path ?? null,
    message,
  }));
}
