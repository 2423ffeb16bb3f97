// What a project says about itself, and what it shows by example.
import { posix } from 'node:path';
import { NOTES_FILE } from '../config/project';
import { languageOf } from '../syntax/languages';
import { LIMITS } from './limits';
import { foldersAbove, isForeignPath, isTestPath, looksGenerated, sharedDepth, subjectOf } from './paths';
import { wordsIn } from './ranking/words';
import type { Reader, SourceFile } from './reader';
import { type Excerpt, allLines, linesWithin } from './section';
import { sizeOf } from './text';

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md'];
const PATTERN_BYTES = 3_000;

/** The notes and the house rules of every folder above `paths`, outermost first. */
export async function houseRules(paths: readonly string[], reader: Reader, bytes: number): Promise<Excerpt[]> {
  const folders = [...new Set(['.', ...paths.flatMap(foldersAbove)])].sort((a, b) => a.length - b.length);
  const wanted = [
    ...folders.flatMap((folder) =>
      RULE_FILES.map((name) => ({
        path: posix.join(folder, name),
        reason: folder === '.' ? 'House rules' : `House rules for ${folder}`,
      })),
    ),
    { path: NOTES_FILE, reason: 'Notes from earlier runs' },
  ];
  const read = await Promise.all(
    wanted.map(async ({ path, reason }) => ({ file: await reader.tryRead(path), reason })),
  );
  // One of the two is often a link to the other, or a copy.
  const rules = read.flatMap(({ file, reason }, index) =>
    file?.text.trim() && read.findIndex((other) => other.file?.text === file.text) === index ? { file, reason } : [],
  );
  // Short files are sent whole, and long ones share what is left.
  const shares = new Map<SourceFile, number>();
  let left = bytes;
  for (const { file } of rules.toSorted((a, b) => a.file.text.length - b.file.text.length)) {
    const share = left / (rules.length - shares.size);
    shares.set(file, share);
    left -= Math.min(share, sizeOf(file.text));
  }
  return rules.map(({ file, reason }) => opening(file, reason, shares.get(file) ?? 0));
}

/** A test and a source file near the code at hand, for new code to resemble. */
export async function patternsFor(sent: readonly string[], goal: string, reader: Reader): Promise<Excerpt[]> {
  const listing = await reader.listing();
  const model = sent.find((path) => languageOf(path) && !isTestPath(path));
  const words = new Set(wordsIn(`${goal} ${model ?? ''}`));
  const likeness = (path: string): number =>
    wordsIn(posix.basename(path)).filter((word) => words.has(word)).length +
    (model ? sharedDepth(path, model) + (subjectOf(path) === subjectOf(model) ? 4 : 0) : 0);
  const best = async (paths: readonly string[], reason: string): Promise<Excerpt[]> => {
    const usable = paths.filter(
      (path) => !sent.includes(path) && !isForeignPath(path) && languageOf(path) === languageOf(model ?? path),
    );
    const ranked = usable.map((path) => ({ path, likeness: likeness(path) })).sort((a, b) => b.likeness - a.likeness);
    for (const { path } of ranked.slice(0, 10)) {
      const file = await reader.tryRead(path, LIMITS.rankedFileBytes);
      if (file?.text.trim() && !looksGenerated(file.text)) return [opening(file, reason, PATTERN_BYTES)];
    }
    return [];
  };
  const isTest = (path: string): boolean =>
    isTestPath(path) && !!languageOf(path) && !/conftest|__init__|fixture|helper/.test(path);
  const nearestTests = foldersAbove(model ?? '.').reduce<string[]>(
    (found, folder) => (found.length ? found : listing.under(folder).filter(isTest)),
    [],
  );
  const siblings = model ? listing.inside(posix.dirname(model)).filter((path) => !isTestPath(path)) : [];
  return [
    ...(await best(nearestTests, 'A neighbouring test, as a pattern to follow')),
    ...(await best(siblings, 'Similar code, as a pattern to follow')),
  ];
}

function opening(file: SourceFile, reason: string, bytes: number): Excerpt {
  return { file, reason, lines: linesWithin(file, allLines(file), bytes) };
}
