import type { Objection } from '../guard/objection';
import { diffOf } from '../patch/unified';
import type { Attempt } from './attempt';
import { consult } from './conversation';
import { bulleted } from './findings';
import type { Referee } from './referee';
import { shownToModel } from './standing';

const LONGEST_DIFF = 120_000;

function diffSoFar({ ledger, session }: Attempt): string {
  const diff = session.mask(
    ledger
      .net()
      .map((change) => diffOf(change).text)
      .join('\n'),
  );
  return diff.length > LONGEST_DIFF ? `${diff.slice(0, LONGEST_DIFF)}\n[The rest is cut: read the files.]` : diff;
}

/** A tester's view of a failure that the builder is stuck on, as words for the builder. */
export async function diagnose({ attempt, standing }: Referee): Promise<string> {
  const call = await consult(attempt, {
    role: 'tester',
    tools: ['submit_review'],
    task: `Diagnose these failures. This diff is applied already, and did not fix them:\n${diffSoFar(attempt)}`,
    situation: { failing: shownToModel(standing) },
  });
  const findings = (call?.input.findings ?? []).map(({ path, message }) => ({ path: path ?? null, message }));
  return findings.length ? `A tester who looked at it afresh says:\n${bulleted(findings)}` : '';
}

/** What a reviewer who has seen none of the builder's reasoning finds in the final diff. */
export async function review(
  attempt: Attempt,
  doubts: readonly Pick<Objection, 'path' | 'message'>[],
): Promise<Objection[]> {
  const questioned = doubts.length ? `\n\nAn automatic guard was unsure of this:\n${bulleted(doubts)}` : '';
  const call = await consult(attempt, {
    role: 'reviewer',
    tools: ['submit_review'],
    task: `Review this diff, with which the checks pass:\n${diffSoFar(attempt)}${questioned}`,
    situation: { failing: [], changed: attempt.ledger.net().map(({ path }) => path) },
  });
  if (!call) return [{ kind: 'review', level: 'warning', path: null, message: 'The reviewer gave no result.' }];
  return call.input.findings.map(({ path, severity, message }) => ({
    kind: 'review',
    level: /^(blocker|critical|high|error)$/i.test(severity) ? 'warning' : 'unsure',
    path: path ?? null,
    message,
  }));
}
