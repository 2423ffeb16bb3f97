import type { FailingCheck } from '../../context/briefing';
import { frame } from '../../context/frame';
import { briefReader } from '../../context/reader-briefing';
import { sizeOf } from '../../context/text';
import { UserError } from '../../events/errors';
import { listOf } from '../../events/wording';
import type { Objection } from '../../guard/objection';
import { combine } from '../../patch/change';
import { Overlay } from '../../workspace/overlay';
import { takenBack } from '../../workspace/taken-back';
import type { Workspace } from '../../workspace/workspace';
import { bulleted } from '../findings';
import type { Agent } from './agent';
import { consult } from './conversation';
import { diffText } from './diff-text';
import type { ReadingRequest } from './reviewer';
import { roomFor } from './window';

const LONGEST_DIFF = 60_000;
const BRIEF = { role: 'reviewer', tools: ['submit_review'], task: '' } as const;
const CUT: Objection = {
  kind: 'review',
  level: 'note',
  path: null,
  message: 'The diff was too long to show the second reader whole, so parts of it may be unread.',
};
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
  const room = (await roomFor(agent, BRIEF)).bytes;
  const diffBytes = Math.min(LONGEST_DIFF, room / 2);
  const wholeDiff = diffText(diff, Infinity);
  const shownDiff = sizeOf(wholeDiff) > diffBytes ? diffText(diff, diffBytes) : wholeDiff;
  const reading = { goal: agent.goal, pins: agent.pins(), failing, changes: diff, ownChanges, baseCommit };
  const [briefing, undone] = await Promise.all([
    briefReader(reading, reader, room - sizeOf(shownDiff)),
    takenBack(reader.root, ownChanges, baseCommit),
  ]);
  const shownUndone = undone.filter((path) => changed.includes(path));
  const task = [
    `With this change the checks pass:\n${frame('diff', {}, reader.mask(shownDiff))}`,
    changed.some((path) => needs.isTest(path)) ? 'It edits tests. See that they still test the same thing.' : '',
    shownUndone.length ? `It takes back the user's uncommitted change to ${listOf(shownUndone)}.` : '',
    notes.length ? `Automatic guards noted:\n${bulleted(notes)}` : '',
    earlier.length ? `An earlier version drew this objection. See whether it is mended:\n${bulleted(earlier)}` : '',
  ];
  const call = await consult(agent, {
    ...BRIEF,
    task: task.filter(Boolean).join('\n\n'),
    situation: { failing },
    briefing,
  });
  if (!call) throw new UserError('It replied without a review.');
  const found = call.input.findings.map(({ path, line, severity, message }): Objection => ({
    kind: 'review',
    level: BLOCKS.test(severity) ? 'warning' : 'note',
    path: path ?? null,
    line: line ?? undefined,
    message,
  }));
  return shownDiff === wholeDiff ? found : [...found, CUT];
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
