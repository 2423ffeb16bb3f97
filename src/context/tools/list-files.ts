import { plural } from '../../events/wording';
import { frame } from '../frame';
import { LIMITS } from '../limits';
import type { Reader } from '../reader';
import { Clock } from './clock';
import { matchingFiles } from './matching-files';

export async function listFiles(reader: Reader, glob: string | undefined, signal: AbortSignal): Promise<string> {
  const clock = new Clock(signal);
  const paths = await matchingFiles(reader, glob, clock);
  const rows = rowsOf(paths);
  // A listed name may be a link to something that is not to be seen.
  const found = await Promise.all(
    rows.slice(0, LIMITS.listedFiles).map(async (row) => (await reader.find(row.path)) && row),
  );
  const shown = found.flatMap((row) =>
    row ? [row.files ? `${row.path}/ (${plural(row.files, 'file')})` : row.path] : [],
  );
  const cut = clock.ranOut || paths.length > LIMITS.listedFiles ? '\nNot every file is named. Narrow the glob.' : '';
  return (shown.length ? frame('files', {}, shown.join('\n')) : 'No file matches.') + cut;
}

/** Too long a list is folded into its folders, as deep as still fits, so that all of it is accounted for. */
function rowsOf(paths: readonly string[]): { path: string; files?: number }[] {
  if (paths.length <= LIMITS.listedFiles) return paths.map((path) => ({ path }));
  let rows = foldedAt(paths, 1);
  for (let depth = 2; ; depth++) {
    const deeper = foldedAt(paths, depth);
    if (deeper.length > LIMITS.listedFiles) return rows.length > 1 ? rows : deeper;
    rows = deeper;
  }
}

function foldedAt(paths: readonly string[], depth: number): { path: string; files?: number }[] {
  const rows: { path: string; files?: number }[] = [];
  for (const path of paths) {
    const last = rows.at(-1);
    if (last?.files && path.startsWith(`${last.path}/`)) last.files++;
    else {
      const folder = path.split('/', depth).join('/');
      rows.push(folder === path ? { path } : { path: folder, files: 1 });
    }
  }
  return rows;
}
