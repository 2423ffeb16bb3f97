import { NOTES_FILE } from '../../config/project';
import { textOf } from '../../patch/change';
import { consult } from '../agent/conversation';
import type { Attempt } from '../attempt';

const HEADING = '# Notes for Fix Until Green\n\n';

/** After a run that had a rejection or a dead end, offers one note for later runs. Only a person can accept it. */
export async function offerNote(
  {
    agent,
    approval,
    changes: log,
    patcher,
    workspace,
  }: Pick<Attempt, 'agent' | 'approval' | 'changes' | 'patcher' | 'workspace'>,
  deadEnds: readonly string[],
  { mustPass }: { mustPass: boolean },
): Promise<void> {
  const lessons = [...approval.rejections, ...deadEnds.map((patch) => `The patch ${patch} did not help.`)];
  if (!lessons.length) return;
  const task = `In this run:\n${lessons.map((lesson) => `- ${lesson}`).join('\n')}\nThe last patch was "${log.lastSummary}".`;
  const brief = { role: 'note-taker', tools: ['propose_note'], task } as const;
  const call = await consult(agent, { ...brief, situation: { failing: [] } }, { insist: false });
  const note = call?.input.note.replace(/\s+/g, ' ').trim();
  if (!note) return;

  const before = await workspace.read(NOTES_FILE);
  const existing = textOf(before);
  const newline = existing.includes('\r\n') ? '\r\n' : '\n';
  const lead = existing ? (existing.endsWith('\n') ? '' : newline) : HEADING;
  const after = Buffer.concat([before ?? Buffer.alloc(0), Buffer.from(`${lead}- ${note}${newline}`)]);
  const changes = [{ path: NOTES_FILE, before, after }];
  await patcher.tryPatch(
    { source: 'note', summary: 'Keep a note for later runs', changes },
    { edits: 'source', mustPass },
  );
}
