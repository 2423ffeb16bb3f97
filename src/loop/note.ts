import { NOTES_FILE } from '../config/project';
import { textOf } from '../patch/change';
import { consult } from './conversation';
import { land } from './landing';
import type { Referee } from './referee';
import type { Phase } from './workflows';

const HEADING = '# Notes for Fix Until Green\n\n';

/** After a run that had a rejection or a dead end, offers one note for later runs. Only a person can accept it. */
export async function offerNote(referee: Referee, phase: Phase): Promise<void> {
  const { attempt } = referee;
  const { person, meter, store } = attempt.session;
  const deadEnds = store.state.checkpoints
    .filter(
      ({ kind, failingBefore = 0, failingAfter = 0 }) =>
        kind === 'patch' && phase.role === 'builder' && failingBefore > 0 && failingAfter >= failingBefore,
    )
    .map(({ summary }) => `The patch "${summary}" did not help.`);
  const lessons = [...store.state.rejections, ...deadEnds];
  if (!lessons.length || !person.engaged || meter.exhausted || attempt.tentative) return;
  const task = `In this run:\n${lessons.map((lesson) => `- ${lesson}`).join('\n')}\nThe last patch was "${attempt.ledger.lastSummary}".`;
  const call = await consult(
    attempt,
    { role: 'note-taker', tools: ['propose_note'], task, situation: { failing: [] } },
    { insist: false },
  );
  const note = call?.input.note.replace(/\s+/g, ' ').trim();
  if (!note) return;

  const before = await attempt.workspace.read(NOTES_FILE);
  const existing = textOf(before);
  const newline = existing.includes('\r\n') ? '\r\n' : '\n';
  const lead = existing ? (existing.endsWith('\n') ? '' : newline) : HEADING;
  const after = Buffer.concat([before ?? Buffer.alloc(0), Buffer.from(`${lead}- ${note}${newline}`)]);
  const changes = [{ path: NOTES_FILE, before, after }];
  await land(
    referee,
    { ...phase, edits: 'source' },
    { source: 'note', summary: 'Keep a note for later runs', changes },
  );
}
