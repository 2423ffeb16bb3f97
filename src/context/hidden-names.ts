// Keeps what is said of secret, excluded and held-out files out of text that is not theirs.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { MASKED } from '../patch/masked';
import type { Reader } from './reader';

/** A word with a dot or a slash inside it, or a dot before it. */
const PATH_LIKE = /(?<![\p{L}\p{N}_@./-])[\p{L}\p{N}_@-]*[./][\p{L}\p{N}_@./-]*[\p{L}\p{N}_]/gu;
/** The same as Windows writes it. It is tried apart, since a backslash may also be an escape before a name. */
const WITH_BACKSLASH = /(?<![\p{L}\p{N}_@./\\-])[\p{L}\p{N}_@./-]*\\[\p{L}\p{N}_@./\\-]*[\p{L}\p{N}_]/gu;
/** What goes on from the line above: anything indented, and the margin of a code frame. */
const CONTINUES = /^(?:\s|[>|+-]|E |\d+ *\||help:|note:)/;
const STARTS_OTHER = /^\s*(?:at |File "|--> |(?:PASS|FAIL|[✔✓✖✗×]) )/;
const LOCATION_BELOW = /^\s*--> /;

export function withoutHiddenNames(text: string, reader: Reader): string {
  const masked = (word: string): string => (isHiddenFile(word, '.', reader) ? MASKED : word);
  return text.replace(WITH_BACKSLASH, masked).replace(PATH_LIKE, masked);
}

/**
 * For each line of a check's output, whether it is about a hidden file: it names one, or goes on from a line that does.
 * Paths are taken from `cwd` and from the root.
 */
export function aboutHiddenFiles(lines: readonly string[], cwd: string, reader: Reader): boolean[] {
  const known = new Map<string, boolean>();
  const isHidden = (word: string): boolean =>
    known.get(word) ?? known.set(word, isHiddenFile(word, cwd, reader)).get(word) ?? false;
  const about = lines.map(() => false);
  let isInside = false;
  for (const [index, line] of lines.entries()) {
    const isNamed = [PATH_LIKE, WITH_BACKSLASH].some((form) => line.match(form)?.some(isHidden));
    isInside = isNamed || (isInside && (line === '' || (CONTINUES.test(line) && !STARTS_OTHER.test(line))));
    about[index] = isInside;
    if (isNamed && index && LOCATION_BELOW.test(line)) about[index - 1] = true;
  }
  return about;
}

/** `process.env` and `item.key` have the names of secret files, so the file must also exist. */
function isHiddenFile(printed: string, cwd: string, reader: Reader): boolean {
  const word = printed.replaceAll('\\', '/');
  const paths = [posix.join(cwd, word), posix.normalize(word)].filter((path) => !/^(?:\/|\.\.\/)/.test(path));
  return paths.some((path) => !reader.allows(path) && existsSync(join(reader.root, path)));
}
