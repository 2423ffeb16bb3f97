import type { Emit } from '../events/events';
import type { Finding } from '../events/patches';
import type { Objection } from '../guard/objection';

/** The run's record of what guards and reviewers found, and what became of it. */
export class Findings {
  private readonly byKey = new Map<string, Finding>();

  constructor(private readonly emit: Emit) {}

  get open(): Finding[] {
    return [...this.byKey.values()].filter(({ status }) => status === 'open');
  }

  statusOf(objection: Objection): Finding['status'] | undefined {
    return this.byKey.get(keyOf(objection))?.status;
  }

  /** Recording the same objection again updates its status. */
  record(objection: Objection, status: Finding['status']): Finding {
    const { kind, level, path, line, message } = objection;
    const id = this.byKey.get(keyOf(objection))?.id ?? `f${this.byKey.size + 1}`;
    const finding: Finding = {
      id,
      kind,
      severity: level === 'note' ? 'note' : 'blocker',
      status,
      path,
      line,
      message,
    };
    this.byKey.set(keyOf(objection), finding);
    this.emit({ type: 'finding', finding });
    return finding;
  }

  recordAll(objections: readonly Objection[], status: Finding['status']): Finding[] {
    return objections.map((objection) => this.record(objection, status));
  }
}

const keyOf = ({ kind, path, message }: Objection): string => JSON.stringify([kind, path, message]);

export function bulleted(objections: readonly Pick<Objection, 'path' | 'message'>[]): string {
  const line = ({ path, message }: (typeof objections)[number]): string =>
    path && !message.includes(path) ? `- ${path}: ${message}` : `- ${message}`;
  return objections.map(line).join('\n');
}
