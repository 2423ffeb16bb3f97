import type { CheckPurpose, CheckReport, CheckStatus } from './checks';
import type { RunEvent } from './events';
import type { ContextItem, Message, Role } from './messages';
import type { Answer } from './questions';

type EventOf<T extends RunEvent['type']> = Extract<RunEvent, { type: T }>;

interface ExecutionEntry {
  type: 'execution';
  execution: number;
  name: string;
  command: string;
  /** Absent for a command that is no check. */
  purpose?: CheckPurpose;
  expectedMs?: number;
  /** What it waits for an answer to. */
  prompt?: string;
  status?: CheckStatus;
  report?: CheckReport;
}

interface ReplyEntry {
  type: 'reply';
  role: Role;
  text: string;
  thinking: string;
  complete: boolean;
  /** Set while the request waits to be sent again. */
  retry?: { reason: string; number: number; dueAt: number };
}

interface PatchEntry {
  type: 'patch';
  proposal: EventOf<'patch-proposed'>;
  decision?: EventOf<'patch-decided'>;
  checkpoint?: number;
}

type EntryBody =
  | ExecutionEntry
  | ReplyEntry
  | PatchEntry
  | { type: 'reading'; items: ContextItem[]; result?: EventOf<'reading-finished'>['result'] }
  | { type: 'tools'; uses: EventOf<'tool-used'>[] }
  | (EventOf<'steered'> & { isSent?: boolean })
  | (EventOf<'question-asked'> & { answer?: Answer })
  | EventOf<(typeof SHOWN_AS_THEY_ARE)[number] | 'finding' | 'checkpoint-taken' | 'run-resumed'>;

/** `key` is its place in the list, which never changes. */
export type Entry = EntryBody & { key: number; at: number; attempt?: number; conversation?: number };

export type EntryOf<T extends Entry['type']> = Extract<Entry, { type: T }>;

/** A run as a list for people to read, with each start joined to its result. */
export interface Timeline {
  entries: Entry[];
  roles: Record<number, Role>;
  /** Every file that the run has named. It is a new set only when it has grown. */
  files: ReadonlySet<string>;
}

export const EMPTY_TIMELINE: Timeline = { entries: [], roles: {}, files: new Set() };

/** Others may be told what the user said too, but do not act on it. */
const STEERED_ROLES: Role[] = ['builder', 'test-writer'];

const SHOWN_AS_THEY_ARE = [
  'phase-started',
  'round-finished',
  'context-sent',
  'flakes-found',
  'approval-changed',
  'budget-changed',
  'committed',
  'notice',
  'not-checked',
  'permission-granted',
  'run-finished',
] as const;

/** Entries that an event does not touch stay the same objects, so that a view can skip them. */
export function advanceTimeline(timeline: Timeline, event: RunEvent): Timeline {
  if (event.type === 'conversation-started') {
    return { ...timeline, roles: { ...timeline.roles, [event.conversation ?? 0]: event.role } };
  }
  const fresh = filesNamedBy(event).filter((path) => !timeline.files.has(path));
  const files = fresh.length ? new Set([...timeline.files, ...fresh]) : timeline.files;
  return { ...timeline, entries: entriesAfter(timeline, event), files };
}

function filesNamedBy(event: RunEvent): string[] {
  switch (event.type) {
    case 'check-finished':
      return event.report.failures
        .flatMap((failure) => [failure, ...(failure.frames ?? [])])
        .flatMap(({ file }) => file ?? []);
    case 'context-sent':
      return event.items.map(({ path }) => path);
    case 'patch-proposed':
      return event.files.map(({ path }) => path);
    case 'checkpoint-taken':
      return event.checkpoint.files.map(({ path }) => path);
    case 'tool-used':
      return event.path ? [event.path] : [];
    case 'finding':
      return event.finding.path ? [event.finding.path] : [];
    default:
      return [];
  }
}

function entriesAfter({ entries, roles }: Timeline, event: RunEvent): Entry[] {
  // What was left out from the start is on the first page and on the ending.
  if (event.type === 'not-checked' && !event.check) return entries;
  const { at, attempt, conversation } = event;
  const add = (body: EntryBody): Entry[] => [...entries, { ...body, key: entries.length, at, attempt, conversation }];
  const last = <T extends Entry['type']>(type: T, matches: (entry: EntryOf<T>) => boolean): EntryOf<T> | undefined =>
    entries.findLast((entry): entry is EntryOf<T> => entry.type === type && matches(entry as EntryOf<T>));
  const amend = <E extends Entry>(entry: E | undefined, change: Partial<E>): Entry[] =>
    entry ? entries.with(entry.key, { ...entry, ...change }) : entries;
  const amendExecution = (execution: number, change: Partial<ExecutionEntry>): Entry[] => {
    const started = last('execution', (entry) => entry.execution === execution);
    return amend(started, { prompt: undefined, ...change });
  };
  const amendReply = (change: (reply: ReplyEntry) => Partial<ReplyEntry>): Entry[] => {
    const open = last('reply', (reply) => !reply.complete && reply.conversation === conversation);
    if (open) return amend(open, change(open));
    const role = roles[conversation ?? 0] ?? 'builder';
    const blank: ReplyEntry = { type: 'reply', role, text: '', thinking: '', complete: false };
    return add({ ...blank, ...change(blank) });
  };

  switch (event.type) {
    case 'check-started':
    case 'command-started':
      return add({ ...event, type: 'execution' });
    case 'check-finished':
      return amendExecution(event.execution, { status: event.report.status, report: event.report });
    case 'command-finished':
      return amendExecution(event.execution, { status: event.status });
    case 'input-wanted':
      return amendExecution(event.execution, { prompt: event.prompt ?? undefined });
    case 'model-requested':
      return amendReply(() => ({ text: '', thinking: '' }));
    case 'model-delta':
      return amendReply((reply) => ({ [event.kind]: reply[event.kind] + event.text, retry: undefined }));
    case 'model-retrying': {
      const retry = { reason: event.reason, number: event.retry, dueAt: at + event.waitMs };
      return amendReply(() => ({ text: '', thinking: '', retry }));
    }
    case 'message':
      if (event.message.role === 'user') {
        return STEERED_ROLES.includes(roles[conversation ?? 0] ?? 'builder')
          ? withSent(entries, event.message)
          : entries;
      }
      return amendReply(() => ({ ...wordsOf(event.message), complete: true, retry: undefined }));
    case 'tool-used': {
      const previous = entries.findLast((entry) => entry.attempt === attempt && !isSilent(entry));
      if (previous?.type === 'tools') return amend(previous, { uses: [...previous.uses, event] });
      return add({ type: 'tools', uses: [event] });
    }
    case 'patch-proposed':
      return add({ type: 'patch', proposal: event });
    case 'patch-decided': {
      const patch = last('patch', ({ proposal }) => proposal.patchId === event.patchId);
      return amend(patch, { decision: event });
    }
    case 'checkpoint-taken': {
      const patch = last('patch', () => event.checkpoint.kind === 'patch');
      return patch && awaitsCheckpoint(patch) ? amend(patch, { checkpoint: event.checkpoint.number }) : add(event);
    }
    case 'checkpoint-abandoned': {
      const patch = last('patch', ({ checkpoint }) => checkpoint === event.number);
      return amend(patch, { checkpoint: undefined });
    }
    case 'finding': {
      const earlier = last('finding', ({ finding }) => finding.id === event.finding.id);
      return earlier ? amend(earlier, { finding: event.finding }) : add(event);
    }
    case 'context-sent': {
      const reading = last('reading', () => roles[conversation ?? 0] === 'reviewer');
      return reading ? amend(reading, { items: [...reading.items, ...event.items] }) : add(event);
    }
    case 'reading-started':
      return add({ type: 'reading', items: [] });
    case 'reading-finished': {
      // One that is dropped may end after the next has begun.
      const reading = entries.find((entry): entry is EntryOf<'reading'> => entry.type === 'reading' && !entry.result);
      return amend(reading, { result: event.result }).map((entry) =>
        entry.type === 'reply' && entry.role === 'reviewer' ? cutShort(entry) : entry,
      );
    }
    case 'run-resumed':
      return add(event).map(cutShort);
    case 'steered':
    case 'question-asked':
      return add(event);
    case 'question-answered': {
      const asked = last('question-asked', ({ question }) => question.id === event.questionId);
      return amend(asked, { answer: event.answer });
    }
    default:
      return isShownAsItIs(event) ? add(event) : entries;
  }
}

/** What comes later must not be taken for the rest of it. */
function cutShort(entry: Entry): Entry {
  if (entry.type === 'reading' && !entry.result) return { ...entry, result: 'dropped' };
  return entry.type === 'reply' && !entry.complete ? { ...entry, complete: true, retry: undefined } : entry;
}

function withSent(entries: Entry[], message: Message): Entry[] {
  const isCarried = (entry: Entry): boolean =>
    entry.type === 'steered' && !entry.isSent && wordsOf(message).text.includes(entry.text.trim());
  return entries.some(isCarried)
    ? entries.map((entry) => (isCarried(entry) ? { ...entry, isSent: true } : entry))
    : entries;
}

/** The pins that went to a model, and those that could not. */
export function pinsSent({ entries }: Timeline): ContextItem[] {
  const pins = new Map<string, ContextItem>();
  for (const item of entries.flatMap((entry) => (entry.type === 'context-sent' ? entry.items : []))) {
    // Of a file that was sent whole, only the changes are sent later.
    if (!item.reason.startsWith('Pinned') || pins.get(item.path)?.tokens) continue;
    pins.set(item.path + (item.ranges ? JSON.stringify(item.ranges) : ''), item);
  }
  return [...pins.values()];
}

/** A reply that was only tool calls has nothing to show, and nor has a reading that was dropped before it was sent. */
export function isSilent(entry: Entry): boolean {
  if (entry.type === 'reading') return entry.result === 'dropped' && !entry.items.length;
  return entry.type === 'reply' && entry.complete && !entry.text && !entry.thinking;
}

function isShownAsItIs(event: RunEvent): event is EventOf<(typeof SHOWN_AS_THEY_ARE)[number]> {
  return SHOWN_AS_THEY_ARE.some((type) => type === event.type);
}

function awaitsCheckpoint({ checkpoint, decision }: PatchEntry): boolean {
  return checkpoint === undefined && (!decision || ['accepted', 'partial'].includes(decision.decision));
}

function wordsOf({ blocks }: Message): Pick<ReplyEntry, 'text' | 'thinking'> {
  const textOf = (type: 'text' | 'opaque'): string =>
    blocks
      .flatMap((block) => (block.type === type && block.text ? [block.text] : []))
      .join('\n\n')
      .trim();
  return { text: textOf('text'), thinking: textOf('opaque') };
}
