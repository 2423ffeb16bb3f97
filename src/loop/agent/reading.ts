import type { FailingCheck } from '../../context/briefing';
import { frame } from '../../context/frame';
import { briefReader } from '../../context/reader-briefing';
import { UserError } from '../../events/errors';
import { listOf } from '../../events/wording';
import type { Objection } from '../../guard/objection';
import { combine } from '../../patch/change';
import { Overlay } from '../../workspace/overlay';
import { takenBack } from '../../workspace/taken-back';
import type { Workspace } from '../../workspace/workspace';
import { bulleted } from '../findings';
import { type Agent, consult } from './conversation';
import { diffText } from './diff-text';
import type { ReadingRequest } from './reviewer';

const LONGEST_DIFF = 60_000;
const BLOCKS = /^(?:blocker|critical|high|error)$/i;

interface Needs {
  agent: Agent;
  workspace: Workspace;
  isTest(path: string): boolean;
  /** The failures as they were before the work. */
  failing(): FailingCheck[];
}

/** One reading, in a conversation of its own that holds none of the builder's words. */
export async function readFix(request: ReadingRequest, needs: Needs): Promise<Objection[]> {
  const { unwritten, notes, earlier, signal } = request;
  const files = new Overlay(needs.workspace, unwritten);
  const agent = { ...needs.agent, signal, reader: () => needs.agent.reader({ files }) };
  const reader = agent.reader();
  const diff = request.diff.filter(({ path }) => reader.allows(path));
  const changed = diff.map(({ path }) => path);
  const { baseCommit, ownChanges: written = [] } = agent.background();
  const [failing, ownChanges] = [needs.failing(), combine([...written, ...unwritten])];
  const [briefing, undone] = await Promise.all([
    briefReader({ goal: agent.goal, pins: agent.pins(), failing, changes: diff, ownChanges, baseCommit }, reader),
    takenBack(reader.root, ownChanges, baseCommit),
  ]);
  const shownUndone = undone.filter((path) => changed.includes(path));
  const task = [
    `With this change the checks pass:\n${frame('diff', {}, reader.mask(diffText(diff, LONGEST_DIFF)))}`,
    changed.some((path) => needs.isTest(path)) ? 'It edits tests. See that they still test the same thing.' : '',
    shownUndone.length ? `It takes back the user's uncommitted change to ${listOf(shownUndone)}.` : '',
    notes.length ? `Automatic guards noted:\n${bulleted(notes)}` : '',
    earlier.length ? `An earlier version drew this objection. See whether it is mended:\n${bulleted(earlier)}` : '',
  ];
  const call = await consult(agent, {
    role: 'reviewer',
    tools: ['submit_review'],
    task: task.filter(Boolean).join('\n\n'),
    situation: { failing },
    briefing,
  });
  if (!call) throw new UserError('It replied without a review.');
  return call.input.findings.map(({ path, line, severity, message }) => ({
    kind: 'review',
    level: BLOCKS.test(severity) ? 'warning' : 'note',
    path: path ?? null,
    line: line ?? undefined,
    message,
  }));
}

/** What did not load or start hid other failures, and without them the edits that mend them would seem to have no reason. */
export function withUncovered(first: FailingCheck[], latest: readonly FailingCheck[]): FailingCheck[] {
  const uncovered = latest.flatMap((check) => {
    const before = first.find(({ name }) => name === check.name)?.failures ?? [];
    const failures = check.failures.filter(({ id }) => !before.some((known) => known.id === id));
    const didHide = before.some(({ kind }) => kind === 'load' || kind === 'output');
    return failures.length && didHide ? [{ ...check, failures }] : [];
  });
  return [...first, ...uncovered];
}
