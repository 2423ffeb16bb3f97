import { frame } from '../frame';
import { LIMITS } from '../limits';
import { isForeignPath } from '../paths';
import type { Reader, SourceFile } from '../reader';
import { clipLine, linesOf } from '../text';
import { Clock } from './clock';
import { matchingFiles } from './matching-files';
import { type Test, compilePattern } from './pattern';

const FILES_AT_ONCE = 32;
const MATCHES_PER_FILE = 20;
const SEARCHED_COLUMNS = 4_000;
const SHOWN_COLUMNS = 200;

/** Searches what the reader would show, so that a pattern cannot probe for a masked value or a hidden body. */
export async function search(
  reader: Reader,
  pattern: string,
  glob: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const matches = await compilePattern(pattern);
  const clock = new Clock(signal);
  const all = await matchingFiles(reader, glob, clock);
  const paths = [...all.filter((path) => !isForeignPath(path)), ...all.filter(isForeignPath)];
  const most = paths.length === 1 ? LIMITS.searchMatches : MATCHES_PER_FILE;
  const found: string[] = [];
  const searched = new Set<string>();
  for (let at = 0; at < paths.length && found.length <= LIMITS.searchMatches; at += FILES_AT_ONCE) {
    if (!(await clock.rest())) break;
    const batch = paths.slice(at, at + FILES_AT_ONCE);
    for (const file of await Promise.all(batch.map((path) => reader.tryRead(path, LIMITS.searchedFileBytes)))) {
      if (!file || searched.has(file.path)) continue;
      searched.add(file.path);
      found.push(...(await searchFile(file, matches, most, clock)));
    }
  }
  const nothing = paths.length ? 'No line matches.' : 'No file matches the glob.';
  const text = found.length ? frame('matches', {}, found.slice(0, LIMITS.searchMatches).join('\n')) : nothing;
  if (clock.ranOut) return `${text}\nStopped after ${LIMITS.searchSeconds} s, before the last file. Narrow the glob.`;
  return found.length > LIMITS.searchMatches ? `${text}\nThere are more. Narrow the pattern or the glob.` : text;
}

async function searchFile(file: SourceFile, matches: Test, most: number, clock: Clock): Promise<string[]> {
  const found: string[] = [];
  for (const [index, line] of linesOf(file.text).entries()) {
    if (clock.isTired && !(await clock.rest())) break;
    if (!matches(line.slice(0, SEARCHED_COLUMNS))) continue;
    if (found.length === most) return [...found, `${file.path}: more from line ${index + 1} on`];
    found.push(`${file.path}:${index + 1}: ${clipLine(line.trim(), SHOWN_COLUMNS)}`);
  }
  return found;
}
