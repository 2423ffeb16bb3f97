import { clipLine, clipMiddle } from '../../context/text';
import { withoutBulk } from '../../patch/bulk';
import type { FileChange } from '../../patch/change';
import { diffsOf } from '../../patch/unified';

const LONGEST_LINE = 2000;

/** Changes as a diff for a model to read. A huge line or a huge diff is cut, and says so. */
export function diffText(changes: readonly FileChange[], mostBytes = 20_000): string {
  const lines = diffsOf(changes).flatMap(({ path, text }) => withoutBulk(path, text).split('\n'));
  return clipMiddle(lines.map((line) => clipLine(line, LONGEST_LINE)).join('\n'), mostBytes);
}
