import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../events/errors';
import { nullIfMissing } from '../workspace/paths';
import { PRIVATE_FILE } from './home';

const VERSION = 1;

const fileIn = (runFolder: string): string => path.join(runFolder, 'resume.json');

export async function writeResumeData(runFolder: string, data: object): Promise<void> {
  const file = fileIn(runFolder);
  await fs.writeFile(`${file}.partial`, JSON.stringify({ version: VERSION, ...data }), { mode: PRIVATE_FILE });
  await fs.rename(`${file}.partial`, file);
}

/** Undefined for a run that stored none, as those of release 0.1.0 did. */
export async function readResumeData(runFolder: string): Promise<unknown> {
  const text = await fs.readFile(fileIn(runFolder), 'utf8').catch(nullIfMissing);
  if (text === null) return undefined;
  const run = `Run ${path.basename(runFolder)}`;
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(text) as typeof data;
  } catch {
    throw new UserError(`${run} cannot be resumed, as ${fileIn(runFolder)} is damaged. Start a new run.`);
  }
  if (data?.version !== VERSION)
    throw new UserError(`${run} was stored by a newer Fix Until Green. Update to resume it.`);
  return data;
}
