// The code that uses a changed function, found by its name.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { groupBy } from '../events/group-by';
import { languageOf } from '../syntax/languages';
import { LIMITS } from './limits';
import type { Listing } from './listing';
import { foldersAbove, isForeignPath, isTestPath, looksGenerated, sharedDepth, subjectOf } from './paths';
import { Candidate } from './ranking/candidate';
import type { Piece } from './ranking/pieces';
import type { Reader } from './reader';

const MOST_CALLER_FILES = 12;
const FILES_A_TURN = 250;

export interface Changed {
  candidate: Candidate;
  /** The functions and values in it that have changed or gone. */
  names: string[];
}

export interface Callers {
  /** The likeliest first. */
  found: { candidate: Candidate; name: string; pieces: Piece[] }[];
  /** Whether there may be more: not every file was searched, or not every match is given. */
  isPartial: boolean;
}

export async function findCallers(changed: readonly Changed[], reader: Reader): Promise<Callers> {
  const names = [...new Set(changed.flatMap((one) => one.names))].slice(0, 50);
  if (!names.length) return { found: [], isPartial: false };
  const paths = changed.filter((one) => one.names.length).map(({ candidate }) => candidate.file.path);
  const near = nearestSource(paths, await reader.listing());
  const escaped = names.map((name) => name.replaceAll('$', '\\$&'));
  const mention = new RegExp(`(?<![\\w$])(?:${escaped.join('|')})(?![\\w$])`);
  const subjects = paths.map(subjectOf);
  const matches: { path: string; score: number }[] = [];
  for (const [index, path] of near.paths.entries()) {
    if (index % FILES_A_TURN === 0) await setImmediate();
    const text = paths.includes(path) ? '' : peek(join(reader.root, path));
    if (!mention.test(text) || !reader.allows(path)) continue;
    // Others of the same name are common, so a file that also names the changed one comes first.
    const plain = text.toLowerCase().replace(/[_-]/g, '');
    const namesFile = subjects.some((subject) => plain.includes(subject));
    matches.push({ path, score: 100 * Number(namesFile) + Math.max(...paths.map((one) => sharedDepth(path, one))) });
  }
  const best = matches.sort((a, b) => b.score - a.score).slice(0, MOST_CALLER_FILES);
  const files = await Promise.all(best.map(({ path }) => reader.tryRead(path, LIMITS.rankedFileBytes)));
  const others = files.flatMap((file) => (file && !looksGenerated(file.text) ? new Candidate(file) : []));
  const found = [...changed.map(({ candidate }) => candidate), ...others].flatMap((candidate) => {
    const used = (piece: Piece): string | undefined => names.find((name) => candidate.namesIn(piece).has(name));
    const pieces = candidate.pieces.filter((piece) => !piece.test && !piece.isLicence && used(piece));
    const name = pieces[0] && used(pieces[0]);
    return name ? { candidate, name, pieces } : [];
  });
  return { found, isPartial: !near.isAll || matches.length > best.length };
}

/** Source in the same languages, from the nearest folders outwards, and there from the smallest subfolder up. */
function nearestSource(paths: readonly string[], listing: Listing): { paths: string[]; isAll: boolean } {
  const languages = new Set(paths.map(languageOf));
  const found = new Set<string>();
  const folders = [...new Set(paths.flatMap(foldersAbove))].sort((a, b) => b.length - a.length);
  for (const folder of [...folders.filter((one) => one !== '.'), '.']) {
    const nameStart = folder === '.' ? 0 : folder.length + 1;
    const groups = groupBy(listing.under(folder), (path) => path.slice(0, path.indexOf('/', nameStart) + 1));
    for (const path of [...groups.values()].sort((a, b) => a.length - b.length).flat()) {
      if (!languages.has(languageOf(path)) || isTestPath(path) || isForeignPath(path)) continue;
      if (found.size === LIMITS.callerFiles && !found.has(path)) return { paths: [...found], isAll: false };
      found.add(path);
    }
  }
  return { paths: [...found], isAll: true };
}

/** Only to choose among thousands of files, which the reader would take seconds over. None of it is sent. */
function peek(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= LIMITS.rankedFileBytes ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}
