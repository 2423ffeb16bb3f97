import type { VNode } from 'preact';
import type { FileDiff, PatchSource } from '../../events/patches';
import type { EntryOf } from '../../events/timeline';
import { Button, Fold, Icon, IconButton, List } from '../controls';
import type { Mark } from '../labels';
import { Sentence } from '../markdown';
import { Step, type Surroundings } from './step';

type PatchEntry = EntryOf<'patch'>;

const MOST_DIFF_LINES = 400;

const SOURCE_NOTES: Partial<Record<PatchSource, string>> = {
  autofix: 'by the check’s own fixer',
  action: 'by a command',
  probe: 'temporary, always reverted',
  formatter: 'by the formatter',
  note: 'for the project’s notes',
};

const DECISIONS: Record<NonNullable<PatchEntry['decision']>['decision'], Mark & { label: string }> = {
  accepted: { icon: 'git-commit', tone: 'accent', label: 'Accepted' },
  partial: { icon: 'git-commit', tone: 'accent', label: 'Accepted with your changes' },
  rejected: { icon: 'close', tone: 'muted', label: 'Rejected' },
  refused: { icon: 'circle-slash', tone: 'warning', label: 'Refused' },
  stale: { icon: 'sync', tone: 'warning', label: 'Out of date, so sent back' },
};

export function Patch({ entry, runId, live }: Surroundings & { entry: PatchEntry }): VNode {
  const { key, proposal, decision, checkpoint } = entry;
  const { label, ...mark } = decision
    ? DECISIONS[decision.decision]
    : { icon: 'diff', tone: 'accent' as const, label: '' };
  const automatic = decision?.decision === 'accepted' && decision.by === 'tool';
  return (
    <Step {...mark}>
      <p>
        <b>{proposal.summary}</b> {SOURCE_NOTES[proposal.source] && <small>{SOURCE_NOTES[proposal.source]}</small>}
      </p>
      <FileDiffs files={proposal.files} id={`run/patch/${key}`} />
      {proposal.rehearsed && (
        <p class="marked">
          <Icon icon="beaker" tone={proposal.rehearsed.after ? 'warning' : 'good'} />
          Rehearsed: {proposal.rehearsed.before} failing → {proposal.rehearsed.after}
        </p>
      )}
      {proposal.unsure && <p class="muted">Unsure: {proposal.unsure}</p>}
      {decision && (
        <div class="inline">
          <small>{automatic ? 'Accepted automatically' : label}</small>
          {checkpoint !== undefined && <CheckpointLinks number={checkpoint} runId={runId} />}
        </div>
      )}
      {!decision && !live && <small>Not applied</small>}
      {decision?.reason && (
        <p class={decision.by === 'user' ? 'said plain' : 'reason plain muted'}>
          <Sentence text={decision.reason} />
        </p>
      )}
    </Step>
  );
}

export function CheckpointLinks({ runId, number }: { runId: string; number: number }): VNode {
  return (
    <>
      <Button look="link" title="Open its diff" does={{ type: 'open-checkpoint', runId, number }}>
        Checkpoint {number}
      </Button>
      <Button
        look="link"
        title={`Restore the files as they were after checkpoint ${number}`}
        does={{ type: 'restore-checkpoint', runId, number }}
      >
        Restore
      </Button>
    </>
  );
}

export function FileDiffs({ files, id }: { files: readonly FileDiff[]; id: string }): VNode {
  return (
    <List items={files}>
      {(file) => (
        <div class="changed-file">
          <Fold id={`${id}/${file.path}`} title={<FileTitle {...file} />}>
            <DiffText text={file.text} />
          </Fold>
          <IconButton
            icon="go-to-file"
            label={`Open ${file.path}`}
            does={{ type: 'open-file', path: file.path, line: firstChangeIn(file.text) }}
          />
        </div>
      )}
    </List>
  );
}

function firstChangeIn(diff: string): number | undefined {
  const [, start, context = ''] = /^@@ -\S+ \+(\d+).*\n((?: .*\n)*)/m.exec(diff.replaceAll('\r', '')) ?? [];
  return start ? Number(start) + context.split('\n').length - 1 : undefined;
}

function FileTitle({ path, movedFrom, kind, added, removed }: FileDiff): VNode {
  return (
    <>
      <span class="grows">
        {path}{' '}
        {kind !== 'edit' && (
          <small>{{ create: 'new', delete: 'deleted', move: `moved from ${movedFrom}` }[kind]}</small>
        )}
      </span>{' '}
      {added > 0 && <small class="added">+{added}</small>} {removed > 0 && <small class="removed">−{removed}</small>}
    </>
  );
}

const LINE_CLASSES: Record<string, string> = { '+': 'inserted', '-': 'deleted', '@': 'muted' };

function DiffText({ text }: { text: string }): VNode {
  const lines = text
    .slice(Math.max(0, text.search(/^@@/m)))
    .trimEnd()
    .split('\n');
  return (
    <pre class="diff" tabIndex={0}>
      {lines.slice(0, MOST_DIFF_LINES).map((line) => (
        <span class={LINE_CLASSES[line.charAt(0)]}>{line}</span>
      ))}
      {lines.length > MOST_DIFF_LINES && <span class="muted">… {lines.length - MOST_DIFF_LINES} more lines</span>}
    </pre>
  );
}
