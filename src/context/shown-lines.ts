import type { SourceFile } from './reader';
import { linesOf, numbersIn } from './text';

const LINES_AROUND = 3;

/** Which lines a conversation has been shown, so that none is paid for twice. */
export class ShownLines {
  private readonly seen = new Map<string, { text: string; lines: Set<number> }>();

  get paths(): string[] {
    return [...this.seen.keys()];
  }

  record(file: SourceFile, lines: Iterable<number>): void {
    const entry = this.seen.get(file.path);
    const earlier = entry?.text === file.text ? entry.lines : [];
    this.seen.set(file.path, { text: file.text, lines: new Set([...earlier, ...lines]) });
  }

  forget(path: string): void {
    this.seen.delete(path);
  }

  unseen(file: SourceFile, lines: Iterable<number>): number[] {
    const entry = this.seen.get(file.path);
    return [...lines].filter((line) => entry?.text !== file.text || !entry.lines.has(line));
  }

  /** Carries what was seen over to the file's new text, and gives the lines at and around each change. */
  async catchUp(file: SourceFile): Promise<number[]> {
    const entry = this.seen.get(file.path);
    if (!entry || entry.text === file.text) return [];
    const { diffArrays } = await import('diff');
    const now = linesOf(file.text);
    const parts = diffArrays(linesOf(entry.text), now, { maxEditLength: 2_000 });
    const changed = new Set(parts ? [] : numbersIn({ start: 1, end: now.length }));
    const kept: number[] = [];
    let [before, after] = [1, 1];
    for (const { added, removed, count } of parts ?? []) {
      if (added || removed) {
        const end = Math.min(now.length, after + (added ? count : 0) + LINES_AROUND - 1);
        numbersIn({ start: Math.max(1, after - LINES_AROUND), end }).forEach((line) => changed.add(line));
      } else {
        for (let step = 0; step < count; step++) if (entry.lines.has(before + step)) kept.push(after + step);
      }
      if (!added) before += count;
      if (!removed) after += count;
    }
    this.seen.set(file.path, { text: file.text, lines: new Set(kept.filter((line) => !changed.has(line))) });
    return [...changed];
  }
}
