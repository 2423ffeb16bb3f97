// What CTest and GoogleTest share. Neither prints a test's file, so it is looked up by the test's name.
import { posix } from 'node:path';
import type { SeenTest } from '../findings';
import type { Places } from '../places';
import { isUnder } from '../shared/paths';
import { asMessage } from '../shared/text';

const SOURCE = /\.(?:c|cc|cpp|cxx)$/;
const DECLARED = /^\s*(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+)\s*,\s*(\w+)\s*\)/gm;
const SAYS_WHY = /\b(?:fail(?:ed|ure)?|error|assert(?:ion)?|expected)\b/i;
/** It ends the program, and may land in the middle of a line that was not flushed. */
const ASSERTION = /(?<!\S)\S+:\d+: .*Assertion .* failed\.$/;
const MOST_FILES = 2000;
const MESSAGE_LINES = 12;

export async function placeTests(tests: SeenTest[], places: Places): Promise<void> {
  const { cwd } = places.check;
  const sources = (await places.ownFiles()).filter(
    (path) => SOURCE.test(path) && /test/i.test(path) && isUnder(path, cwd),
  );
  const names = await places.readEach(sources.slice(0, MOST_FILES), (text, path) =>
    [posix.parse(path).name, ...[...text.matchAll(DECLARED)].map(([, suite, name]) => `${suite}.${name}`)].map(
      (name) => [name, path] as const,
    ),
  );
  const files = new Map(names.flat());
  for (const test of tests) {
    // Parameters stand on both sides: `Small/Even.Is/3`.
    const plain = /(\w+)(?:\/\d+)?(\.\w+)/.exec(test.name)?.slice(1).join('');
    test.owner = cwd;
    test.file = files.get(test.name) ?? files.get(plain ?? '');
  }
}

/** A test program prints what it likes, so its message starts at the first line that speaks of a failure. */
export function messageOf(lines: readonly string[]): string {
  const said = lines.filter(Boolean);
  const [assertion] = ASSERTION.exec(said.findLast((line) => line.endsWith(' failed.')) ?? '') ?? [];
  if (assertion) return assertion;
  const start = said.findIndex((line) => SAYS_WHY.test(line));
  const chosen = start < 0 ? said.slice(-MESSAGE_LINES) : said.slice(start, start + MESSAGE_LINES);
  return asMessage(chosen.filter((line) => !/:\d+: Failure$/.test(line)));
}
