import { clipLine, clipMiddle, sizeOf } from '../../context/text';
import { withoutBulk } from '../../patch/bulk';
import type { FileChange } from '../../patch/change';
import { diffsOf } from '../../patch/unified';

const LONGEST_LINE = 2000;
const LEAST_SHARE = 600;
/** The rest is for the marks of what is cut. */
const SHARED = 0.95;

/** Changes as a diff for a model to read. A huge line or a huge diff is cut, and says so. */
export function diffText(changes: readonly FileChange[], mostBytes = 20_000): string {
  const texts = diffsOf(changes).map(({ path, text }) =>
    withoutBulk(path, text)
      .split('\n')
      .map((line) => clipLine(line, LONGEST_LINE))
      .join('\n'),
  );
  const share = Math.max(shareOf(mostBytes * SHARED, texts.map(sizeOf)), LEAST_SHARE);
  return clipMiddle(texts.map((text) => clipMiddle(text, share)).join('\n'), mostBytes);
}

/** The most that each may have for all to fit. The largest are cut first, so a codemod does not hide a small edit. */
function shareOf(bytes: number, sizes: number[]): number {
  let left = bytes;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}
