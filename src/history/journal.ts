// A journal's first line is {"format":"fix-until-green-journal","version":1}. Each later line is a JSON object with a
// `type`: a durable event, or one of the store's own. Readers skip types that they do not know, and refuse a newer version.
import { closeSync, fstatSync, fsyncSync, openSync, readSync, writeFileSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../events/errors';
import type { RunEvent } from '../events/events';
import type { CheckpointFile } from '../events/patches';
import { EMPTY_RUN, advanceRun } from '../events/run-state';
import { textOf } from '../patch/change';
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
  | { type: 'store:interrupted' }
  /** A restore found that changes were lost from the journal. What it stored itself may hide the signs of that. */
  | { type: 'store:damaged' };

export type JournalLine = RunEvent | Bookkeeping;

export function journalPath(runFolder: string): string {
  return path.join(runFolder, 'journal.jsonl');
}

export function isEvent(line: JournalLine): line is RunEvent {
  return !line.type.startsWith('store:');
}

/** Skips lines that cannot be read, such as one that a crash or a full disk cut short. */
export async function readJournal(runFolder: string): Promise<JournalLine[]> {
  return (await readJournalWithGaps(runFolder)).filter((line) => line !== null);
}

/** The lines after the header, with a null for each that cannot be read. */
export async function readJournalWithGaps(runFolder: string): Promise<(JournalLine | null)[]> {
  const text = textOf(await fs.readFile(journalPath(runFolder)).catch(nullIfMissing));
  const lines = (text.match(/[^\r\n]+/g) ?? []).map(parseLine);
  const version = lines[0]?.version;
  if (typeof version === 'number' && version > VERSION) {
    throw new UserError(`Run ${path.basename(runFolder)} was stored by a newer Fix Until Green. Update to open it.`);
  }
  return lines.slice(version === VERSION ? 1 : 0).map((line) => (isWhole(line) ? line : null));
}

function parseLine(line: string): { version?: unknown } | null {
  try {
    return JSON.parse(line) as object | null;
  } catch {
    return null;
  }
}

/** Damage can leave a line that is still JSON, but lacks what its readers use. */
function isWhole(parsed: unknown): parsed is JournalLine {
  const line = parsed as JournalLine;
  try {
    if (isEvent(line)) advanceRun(EMPTY_RUN, line);
    if (line.type === 'checkpoint-taken') return line.checkpoint.number > 0 && line.checkpoint.files.every(isWholeFile);
    return line.type !== 'temporary-edit-started' || line.files.every(isWholeFile);
  } catch {
    return false;
  }
}

function isWholeFile({ path: file, before, after }: CheckpointFile): boolean {
  return typeof file === 'string' && before !== undefined && after !== undefined;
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
