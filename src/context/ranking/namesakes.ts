// Source that no import leads to, such as a plug-in that is loaded by name.
import { posix } from 'node:path';
import { languageOf } from '../../syntax/languages';
import type { Listing } from '../listing';
import { isTestPath, subjectOf } from '../paths';
import type { Candidate } from './candidate';
import type { Lead } from './leads';

/** A folder with more files than this is not searched. */
const MOST_FILES = 2_000;
/** A name that more files have points at none of them. */
const MOST_NAMESAKES = 3;
const WEIGHT = 0.85;
const QUOTED_NAME = /['"`](?:[\w-]+\.)*([a-z][\w-]{2,40})['"`]/gi;

/** Source files named like a failing test's file, or like a string in the test, beside the source found so far. */
export function namesakeLeads(candidates: readonly Candidate[], listing: Listing): Lead[] {
  const tests = candidates.filter(({ file, anchors }) => anchors.size && isTestPath(file.path));
  if (!tests.length) return [];
  const nearby = sourcesBySubject(candidates, listing);
  return tests.flatMap(({ file, outline, failingPieces, weight }) => {
    const leadsTo = (name: string, reason: string): Lead[] => {
      const paths = (nearby.get(subjectOf(name)) ?? []).filter((path) => languageOf(path) === outline.language.name);
      if (paths.length > MOST_NAMESAKES) return [];
      return paths.map((path) => ({ path, weight: (WEIGHT * weight) / paths.length, reason, isImport: true }));
    };
    const quoted = failingPieces.flatMap((piece) => [...outline.textOf(piece).matchAll(QUOTED_NAME)]);
    return [
      ...leadsTo(file.path, `Named like ${file.path}`),
      ...quoted.flatMap(([, name = '']) => leadsTo(name, `Named in ${file.path}`)),
    ];
  });
}

function sourcesBySubject(candidates: readonly Candidate[], listing: Listing): Map<string, string[]> {
  const sources = candidates.map(({ file }) => file.path).filter((path) => !isTestPath(path));
  const folders = [...new Set(sources.map((path) => posix.dirname(path)))].map((folder) => listing.under(folder));
  const bySubject = new Map<string, string[]>();
  for (const path of new Set(folders.filter(({ length }) => length <= MOST_FILES).flat())) {
    if (isTestPath(path)) continue;
    // `test_python_errors.py` is about `python/errors.py`.
    for (const subject of [subjectOf(path), subjectOf(posix.dirname(path)) + subjectOf(path)]) {
      if (!bySubject.get(subject)?.push(path)) bySubject.set(subject, [path]);
    }
  }
  return bySubject;
}
