import type { ChangeKind } from '../events/patches';

/** One file before and after a patch; null where it does not exist. The path has its symlinks resolved. */
export interface FileChange {
  path: string;
  before: Uint8Array | null;
  after: Uint8Array | null;
  /** Permission bits for a file that is created, or that may be brought back. */
  mode?: number;
  /** On the creation that is the second half of a move: the path that the same patch deletes. See moves.ts. */
  movedFrom?: string;
}

export function kindOf({ before, after }: FileChange): ChangeKind {
  if (!before) return 'create';
  return after ? 'edit' : 'delete';
}

export function isExecutable({ mode = 0 }: FileChange): boolean {
  return (mode & 0o100) !== 0;
}

export function sameBytes(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

/** For reading and matching only: bytes that are not UTF-8 do not survive it. */
export function textOf(bytes: Uint8Array | null): string {
  return new TextDecoder().decode(bytes ?? undefined);
}

export function reversed(change: FileChange): FileChange {
  return { ...change, before: change.after, after: change.before };
}

/** The net effect of changes made one after another. */
export function combine(changes: readonly FileChange[]): FileChange[] {
  const byPath = new Map<string, FileChange>();
  for (const change of changes) {
    // A file that moves twice comes from where it first was.
    const origin = byPath.get(change.movedFrom ?? '')?.movedFrom;
    const first = byPath.get(change.path) ?? (origin ? { ...change, movedFrom: origin } : change);
    byPath.set(change.path, { ...first, after: change.after });
  }
  return [...byPath.values()].filter((change) => !sameBytes(change.before, change.after));
}
