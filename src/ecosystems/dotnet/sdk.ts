import { parse } from 'jsonc-parser';
import type { Folder } from '../folder';
import { valueAt } from '../shared/data-files';

/** With these, Microsoft.Testing.Platform names the tests that pass too. */
export const NAMES_ON_PLATFORM = ['--output', 'Detailed', '--no-progress'];

/** What the nearest global.json asks of the SDK. */
export async function sdkAt(start: Folder): Promise<{ isOld: boolean; isPlatform: boolean }> {
  const texts = await Promise.all(start.lineage().map((folder) => folder.text('global.json')));
  const pinned: unknown = parse(texts.find(Boolean)?.trimStart() ?? '');
  return {
    // SDK 8 brought a way to build elsewhere.
    isOld: /^[1-7]\./.test(String(valueAt(pinned, 'sdk', 'version'))),
    isPlatform: /^Microsoft\.Testing\.Platform$/i.test(String(valueAt(pinned, 'test', 'runner'))),
  };
}
