// How code is chosen. Leads (failing tests, stack frames, diagnostics, named and changed files) are followed along
// imports, and each file is cut into functions. A piece scores by how few calls it is from the failure, by the rare
// words that they share (BM25), and by whether it changed lately. Names are matched as text, not by type, so code that
// only reflection reaches can be missed. The rest of the tree is never read.
import { languageOf } from '../../syntax/languages';
import { LIMITS } from '../limits';
import type { Listing } from '../listing';
import { foldersAbove, isForeignPath, isTestPath, subjectOf } from '../paths';
import type { Reader } from '../reader';
import type { Situation } from '../situation';
import type { Candidate } from './candidate';
import { Gathering } from './gather';
import { type Lead, leadsByPath, leadsOf, queryOf } from './leads';
import { namesakeLeads } from './namesakes';
import { markRecentLines, uncommittedLeads } from './recent';
import { type Scored, scorePieces } from './score';

/** Scores the code that may bear on a situation. */
export async function rank(situation: Situation, reader: Reader): Promise<Scored[]> {
  const listing = await reader.listing();
  const query = queryOf(situation);
  const gathering = new Gathering(reader, listing);
  const [uncommitted] = await Promise.all([
    uncommittedLeads(reader.root, listing),
    gathering.follow(leadsOf(situation, listing, reader.root)),
  ]);
  await gathering.follow(namesakeLeads(gathering.candidates, listing));
  const isLost = !gathering.candidates.some(isSource);
  if (query.trim() && (isLost || !situation.failing.length)) {
    const source = situation.failing.length ? 'failure' : 'goal';
    const subjects = gathering.candidates.map(({ file }) => subjectOf(file.path)).join(' ');
    await gathering.follow(leadsByPath(`${subjects} ${query}`, listing, `Its path has words of the ${source}`));
    const near = gathering.candidates[0]?.file.path ?? `${situation.failing[0]?.cwd ?? '.'}/`;
    await gathering.follow(guessesNear(near, listing, `Has words of the ${source}`));
  }
  await gathering.follow(uncommitted);
  const { candidates } = gathering;
  // A small file is sent whole wherever in it the change is, so most simple fixes need not ask.
  const worthAsking = ({ file }: Candidate): boolean =>
    file.text.length > LIMITS.smallFileBytes || uncommitted.some(({ path }) => path === file.path);
  await markRecentLines(reader.root, candidates.filter(worthAsking));
  return scorePieces(candidates, query);
}

function isSource({ file, pieces }: Candidate): boolean {
  return !isTestPath(file.path) && !!languageOf(file.path) && pieces.length > 0;
}

/** With no trail to follow: the source files of the widest folder around `path` that is small enough to read. */
function guessesNear(path: string, listing: Listing, reason: string): Lead[] {
  let guesses: string[] = [];
  for (const folder of foldersAbove(`${path}_`)) {
    const all = listing.under(folder);
    if (all.length > LIMITS.rankedFiles * 20) break;
    const sources = all.filter((file) => languageOf(file) && !isTestPath(file) && !isForeignPath(file));
    if (sources.length > LIMITS.rankedFiles) break;
    guesses = sources;
  }
  return guesses.map((file) => ({ path: file, weight: 0.2, reason, isGuess: true }));
}
