import type { VNode } from 'preact';
import type { ContextItem, Role } from '../../events/messages';
import type { EntryOf } from '../../events/timeline';
import { plural } from '../../events/wording';
import { Button, FileLink, Fold, List } from '../controls';
import { BUSY, formatRanges, formatTokens } from '../labels';
import { Markdown } from '../markdown';
import { useNow } from '../use-now';
import { Step } from './step';

const ROLE_LABELS: Partial<Record<Role, string>> = {
  planner: 'Planner',
  'test-writer': 'Test writer',
  tester: 'Tester',
  reviewer: 'Second reader',
  'note-taker': 'Note taker',
};

const READINGS = {
  reading: { ...BUSY, text: 'Second reader is reading…' },
  passed: { icon: 'comment-discussion', tone: 'good', text: 'Second reader found no fault' },
  objected: { icon: 'comment-discussion', tone: 'warning', text: 'Second reader found a fault' },
  failed: { icon: 'warning', tone: 'warning', text: 'Second reader gave no result' },
  dropped: { icon: 'comment-discussion', tone: 'muted', text: 'Second reading dropped' },
} as const;

export function Reply({ entry, live }: { entry: EntryOf<'reply'>; live: boolean }): VNode | null {
  const { key, role, text, thinking, complete, retry } = entry;
  const streaming = live && !complete;
  if (streaming && retry) return <RetryWait {...retry} />;
  // The reading has an entry of its own, which shows that it is under way.
  if ((!streaming || role === 'reviewer') && !text && !thinking) return null;
  return (
    <Step {...(streaming ? BUSY : { icon: 'sparkle', tone: 'muted' })}>
      {ROLE_LABELS[role] && <b>{ROLE_LABELS[role]}</b>}
      {thinking && (
        <Fold id={`run/thinking/${key}`} title={<span class="muted">Reasoning</span>} open={streaming && !text}>
          <div class="muted">
            <Markdown text={thinking} />
          </div>
        </Fold>
      )}
      {text && <Markdown text={text} />}
      {!text && !thinking && <p class="muted">Waiting for the model…</p>}
    </Step>
  );
}

/** It unfolds to the files that the reader was sent. */
export function Reading({ entry: { key, result, items }, live }: { entry: EntryOf<'reading'>; live: boolean }): VNode {
  const { text, ...mark } = READINGS[result ?? (live ? 'reading' : 'dropped')];
  return (
    <Step {...mark}>
      <Fold id={`run/context/${key}`} title={<span class="muted">{text}</span>}>
        <SentFiles items={items} />
      </Fold>
    </Step>
  );
}

function RetryWait({ reason, number, dueAt }: NonNullable<EntryOf<'reply'>['retry']>): VNode {
  const seconds = Math.ceil((dueAt - useNow()) / 1000);
  return (
    <Step icon="watch" tone="warning">
      <p role="alert">{reason}</p>
      <div class="inline">
        <small>
          Retry {number} {seconds > 0 ? `in ${seconds} s` : 'is under way'}
        </small>
        <Button look="link" does={{ type: 'stop' }}>
          Cancel the run
        </Button>
      </div>
    </Step>
  );
}

export function ContextSent({ entry: { key, items } }: { entry: EntryOf<'context-sent'> }): VNode {
  const tokens = items.reduce((sum, item) => sum + item.tokens, 0);
  const files = plural(new Set(items.map((item) => item.path)).size, 'file');
  return (
    <Step icon="files" tone="muted">
      <Fold
        id={`run/context/${key}`}
        title={<span class="muted">{`Sent ${files}, ~${formatTokens(tokens)} tokens`}</span>}
      >
        <SentFiles items={items} />
      </Fold>
    </Step>
  );
}

function SentFiles({ items }: { items: ContextItem[] }): VNode {
  return (
    <List items={items} first={20}>
      {({ path, ranges, reason, tokens }) => (
        <>
          <div class="headline">
            <p>
              <FileLink path={path} line={ranges?.[0]?.start} suffix={ranges && formatRanges(ranges)} />
            </p>
            <small>~{formatTokens(tokens)}</small>
          </div>
          <small>{reason}</small>
        </>
      )}
    </List>
  );
}

export function ToolsUsed({ entry }: { entry: EntryOf<'tools'> }): VNode {
  return (
    <Step icon="search" tone="muted">
      <List items={entry.uses}>
        {({ description, path }) =>
          path ? (
            <Button
              look="quiet"
              title={`Open ${path}`}
              does={{ type: 'open-file', path, line: firstLineIn(description) }}
            >
              {description}
            </Button>
          ) : (
            <span class="muted">{description}</span>
          )
        }
      </List>
    </Step>
  );
}

/** Of "Read src/cart.js:40-80". */
function firstLineIn(description: string): number | undefined {
  return Number(/:(\d+)-\d+$/.exec(description)?.[1]) || undefined;
}
