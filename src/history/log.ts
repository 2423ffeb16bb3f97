import { appendFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { PRIVATE_FILE } from './home';

const HEAD_CHARACTERS = 4 * 1024 * 1024;
const TAIL_CHARACTERS = 1024 * 1024;

export interface Log {
  write(text: string): void;
  close(): void;
}

export function logPathIn(runFolder: string, execution: number): string {
  return path.join(runFolder, `${execution}.log`);
}

export async function readWholeLog(file: string): Promise<string | undefined> {
  const text = await readFile(file, 'utf8').catch(() => undefined);
  return text && text.length > HEAD_CHARACTERS + TAIL_CHARACTERS ? undefined : text;
}

/** The head of the output is written as it comes, and the tail on closing. */
export function openLog(file: string): Log {
  let room = HEAD_CHARACTERS;
  let overflow = 0;
  let tail: string[] = [];
  let tailLength = 0;
  const append = (text: string): void => {
    try {
      appendFileSync(file, text, { mode: PRIVATE_FILE });
    } catch {
      // A full disk costs the log, not the check: its result is read from the output itself.
      room = 0;
    }
  };
  append('');
  return {
    write(text) {
      const head = text.slice(0, room);
      room -= head.length;
      if (head) append(head);
      if (head.length === text.length) return;
      tail.push(text.slice(head.length));
      overflow += text.length - head.length;
      tailLength += text.length - head.length;
      if (tailLength < 2 * TAIL_CHARACTERS) return;
      tail = [tail.join('').slice(-TAIL_CHARACTERS)];
      tailLength = TAIL_CHARACTERS;
    },
    close() {
      const kept = tail.join('').slice(-TAIL_CHARACTERS);
      if (kept) append(overflow > kept.length ? `\n[${overflow - kept.length} characters left out]\n${kept}` : kept);
      tail = [];
    },
  };
}
