import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { $ZodError } from 'zod/v4/core';
import { messageOf, UserError } from '../../events/errors';
import { sha256 } from '../../workspace/hash';
import type { RunResult } from '../result';

const resultSchema = z.object({
  version: z.literal(1),
  outcome: z.string(),
  reason: z.string(),
  findings: z.array(z.object({ severity: z.string(), status: z.string() })),
  commit: z.string().check(z.regex(/^[0-9a-f]{40,64}$/)),
  title: z.string(),
  /** Why the patch cannot become a commit of this repository. */
  unpublishable: z.optional(z.string()),
  patchSha256: z.string(),
});

/** What the repairing job hands to the publishing one. */
export interface Bundle extends z.infer<typeof resultSchema> {
  patch: string;
  report: string;
}

export async function writeBundle(
  folder: string,
  {
    result,
    patch,
    report,
    ...about
  }: { result: RunResult; patch: string; report: string; commit: string; title: string; unpublishable?: string },
): Promise<void> {
  const described = { ...result, ...about, patchSha256: sha256(Buffer.from(patch)) };
  const files = { 'fix.patch': patch, 'report.md': report, 'result.json': `${JSON.stringify(described, null, 2)}\n` };
  await mkdir(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    // A check may have left a link here, and a write would follow it.
    await rm(join(folder, name), { force: true });
    await writeFile(join(folder, name), content, { flag: 'wx' });
  }
}

export async function readBundle(folder: string): Promise<Bundle> {
  const read = (name: string): Promise<string> => readFile(join(folder, name), 'utf8');
  try {
    const result = z.parse(resultSchema, JSON.parse(await read('result.json')));
    const patch = await read('fix.patch');
    if (sha256(Buffer.from(patch)) !== result.patchSha256)
      throw new Error('fix.patch is not the patch that was checked');
    return { ...result, patch, report: await read('report.md') };
  } catch (error) {
    const cause = error instanceof $ZodError ? 'result.json has another shape' : messageOf(error);
    throw new UserError(
      `${folder} does not hold a result of "fix-until-green ci" (${cause}); pass that job's folder on unchanged.`,
    );
  }
}
