import { closeSync, fstatSync, fsyncSync, openSync, readSync, writeFileSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../events/errors';
import type { RunEvent } from '../events/events';
import type { CheckpointFile } from '../events/patches';
import { nullIfMissing } from '../workspace/paths';
import { PRIVATE_FILE } from './home';

const VERSION = 1;

export interface StoredFile extends CheckpointFile {
  /** The outermost folder that was made for this file. */
  newFolder?: string;
  /** Found changed after a crash, by a command or by the user. Only a forced restore takes it back. */
  unattributed?: true;
}

/** Lines of the journal that only the store reads. */
export type Bookkeeping =
  /** `unwritten` lists the files that a crash kept the checkpoint from. */
  | { type: 'store:written'; number: number; unwritten?: string[] }
  /** The run's process died before this. Later lines come from recovery and restores. */
  | { type: 'store:interrupted' };

export type JournalLine = RunEvent | Bookkeeping;

export function journalPath(runFolder: string): string {
  return path.join(runFolder, 'journal.jsonl');
}

export function isEvent(line: JournalLine): line is RunEvent {
  return !line.type.startsWith('store:');
}

/** Skips lines that a crash or a full disk cut short. */
export async function readJournal(runFolder: string): Promise<JournalLine[]> {
  const text = (await fs.readFile(journalPath(runFolder), 'utf8').catch(nullIfMissing)) ?? '';
  const lines = text.split('\n').map(parseLine);
  const version = lines[0]?.version ?? VERSION;
  if (version !== VERSION) {
    throw new UserError(`Run ${path.basename(runFolder)} was stored by a newer Fix Until Green. Update to open it.`);
  }
  return lines.filter((line): line is JournalLine => typeof line?.type === 'string');
}

function parseLine(line: string): { version?: unknown; type?: unknown } | null {
  try {
    return JSON.parse(line) as object | null;
  } catch {
    return null;
  }
}

/** Synchronous, so that a line has left the process before whatever it announces can happen. */
export class JournalWriter {
  private readonly descriptor: number;
  private isTorn = false;

  constructor(runFolder: string) {
    this.descriptor = openSync(journalPath(runFolder), 'a+', PRIVATE_FILE);
    const { size } = fstatSync(this.descriptor);
    if (size) {
      const last = Buffer.alloc(1);
      readSync(this.descriptor, last, 0, 1, size - 1);
      this.isTorn = last.toString() !== '\n';
    } else {
      this.write({ format: 'fix-until-green-journal', version: VERSION });
    }
  }

  append(line: JournalLine): void {
    this.write(line);
  }

  /** Makes the lines so far survive a power cut too. */
  flush(): void {
    fsyncSync(this.descriptor);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private write(line: object): void {
    const text = `${this.isTorn ? '\n' : ''}${JSON.stringify(line)}\n`;
    this.isTorn = true;
    writeFileSync(this.descriptor, text);
    this.isTorn = false;
  }
}
