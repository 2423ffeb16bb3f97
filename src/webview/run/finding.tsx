import type { VNode } from 'preact';
import type { Finding } from '../../events/patches';
import { FileLink } from '../controls';
import type { Mark } from '../labels';
import { Sentence } from '../markdown';

const STATUS_LABELS: Record<Finding['status'], string> = {
  open: 'Unresolved',
  refused: 'Refused',
  undone: 'Undone',
  allowed: 'Allowed by you',
  cleared: 'Cleared',
};

export function markOfFinding({ kind, severity, status }: Finding): Mark {
  if (severity === 'note') return { icon: 'info', tone: 'accent' };
  const tone = status === 'open' ? 'bad' : status === 'cleared' ? 'muted' : 'warning';
  return { icon: kind === 'review' ? 'comment' : 'shield', tone };
}

export function FindingText({ finding }: { finding: Finding }): VNode {
  const { kind, message, severity, status, path, line } = finding;
  return (
    <>
      <p class="plain">
        <Sentence text={message} />
      </p>
      <div class="inline">
        <small>
          {kind === 'review' && 'Second reader · '}
          {severity === 'note' && status === 'open' ? 'Note' : STATUS_LABELS[status]}
        </small>
        {path && !message.includes(path) && <FileLink path={path} line={line} />}
      </div>
    </>
  );
}
