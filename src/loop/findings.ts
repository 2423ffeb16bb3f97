import type { Emit } from '../events/events';
import type { Finding } from '../events/patches';
import type { Objection } from '../guard/objection';

/** The run's record of what guards and reviewers found, and what became of it. */
export class Findings {
  private readonly ids = new Map<string, string>();

  constructor(private readonly emit: Emit) {}

  /** Recording the same objection again updates its status. */
  record({ kind, level, path, line, message }: Objection, status: Finding['status']): Finding {
    const key = JSON.stringify([kind, path, message]);
    const id = this.ids.get(key) ?? `f${this.ids.size + 1}`;
    this.ids.set(key, id);
    const finding: Finding = {
      id,
      kind,
      severity: level === 'unsure' ? 'note' : 'blocker',
      status,
      path,
      line,
      message,
    };
    this.emit({ type: 'finding', finding });
    return finding;
  }

  recordAll(objections: readonly Objection[], status: Finding['status']): Finding[] {
    return objections.map((objection) => this.record(objection, status));
  }
}

export function bulleted(objections: readonly Pick<Objection, 'path' | 'message'>[]): string {
  const line = ({ path, message }: (typeof objections)[number]): string =>
    path && !message.includes(path) ? `- ${path}: ${message}` : `- ${message}`;
  return objections.map(line).join('\n');
}
