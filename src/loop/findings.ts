import type { Emit } from '../events/events';
import type { Finding } from '../events/patches';
import type { Objection } from '../guard/objection';

type Subject = Pick<Objection, 'kind' | 'path' | 'message'>;

/** The run's record of what guards and the second reader found, and what became of it. */
export class Findings {
  private readonly byKey: Map<string, Finding>;

  constructor(
    private readonly emit: Emit,
    earlier: readonly Finding[] = [],
  ) {
    this.byKey = new Map(earlier.map((finding) => [keyOf(finding), finding]));
  }

  get open(): Finding[] {
    return [...this.byKey.values()].filter(({ status }) => status === 'open');
  }

  /** The open ones about changes that are on disk and that the tool may not take back. */
  get aboutFiles(): Finding[] {
    return this.open.filter(({ before }) => before !== undefined);
  }

  statusOf(subject: Subject): Finding['status'] | undefined {
    return this.byKey.get(keyOf(subject))?.status;
  }

  /** Recording the same objection again updates its status. `before` is given for one about a change on disk. */
  record(objection: Objection, status: Finding['status'], before?: string | null): Finding {
    const { kind, level, path, line, message } = objection;
    const id = this.byKey.get(keyOf(objection))?.id ?? `f${this.byKey.size + 1}`;
    return this.put({
      id,
      kind,
      severity: level === 'note' ? 'note' : 'blocker',
      status,
      path,
      line,
      message,
      before,
    });
  }

  recordAll(objections: readonly Objection[], status: Finding['status']): Finding[] {
    return objections.map((objection) => this.record(objection, status));
  }

  close(finding: Finding, status: Exclude<Finding['status'], 'open'>): void {
    if (this.statusOf(finding) === 'open') this.put({ ...finding, status });
  }

  private put(finding: Finding): Finding {
    this.byKey.set(keyOf(finding), finding);
    this.emit({ type: 'finding', finding });
    return finding;
  }
}

const keyOf = ({ kind, path, message }: Subject): string => JSON.stringify([kind, path, message]);

export function bulleted(objections: readonly Pick<Objection, 'path' | 'message'>[]): string {
  const line = ({ path, message }: (typeof objections)[number]): string =>
    path && !message.includes(path) ? `- ${path}: ${message}` : `- ${message}`;
  return objections.map(line).join('\n');
}
