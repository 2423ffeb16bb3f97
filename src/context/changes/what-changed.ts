// Most red builds were green a commit ago.
import { gitState, type GitState } from '../../workspace/git-state';
import { frame } from '../frame';
import type { ChangeLimits } from '../limits';
import { queryOf } from '../ranking/leads';
import type { Reader } from '../reader';
import type { Section } from '../section';
import type { Situation } from '../situation';
import { tokensOf } from '../text';
import { describeCommits } from './commits';
import { describeDiffs } from './diffs';
import { addLastCommit } from './last-commit';
import { addMerge } from './merge';
import { uncommittedTexts } from './uncommitted';

/** The versions in use, the last commits, a merge in progress and the user's uncommitted change. */
export async function addWhatChanged(
  section: Section,
  situation: Situation,
  limits: ChangeLimits,
  reader: Reader,
): Promise<void> {
  const [state, commits, versions] = await Promise.all([
    gitState(reader.root),
    describeCommits(situation.baseCommit ?? 'HEAD', queryOf(situation), limits.commitsBytes, reader),
    situation.versions?.(),
  ]);
  if (versions?.length) section.parts.push(frame('versions', {}, reader.mask(versions.join(', '))));
  if (commits)
    section.parts.push(frame('last-commits', commits.includes('\n') ? { order: 'newest first' } : {}, commits));
  if (!state) return;
  await addMerge(section, state, limits.conflictBytes, reader);
  const told = section.parts.length;
  await addUncommitted(section, state, situation, limits.uncommittedBytes, reader);
  // With nothing uncommitted, the last commit is the change that the model has to finish.
  if (section.parts.length === told && !state.unfinished)
    await addLastCommit(section, situation, limits.commitsBytes, reader);
}

export async function addUncommitted(
  section: Section,
  { changed, unfinished }: GitState,
  situation: Situation,
  bytes: number,
  reader: Reader,
): Promise<void> {
  const { ownChanges = [], baseCommit = 'HEAD' } = situation;
  const query = queryOf(situation);
  const { files, unread } = await uncommittedTexts({ changed, ownChanges, baseCommit, query }, reader);
  const { text, parts } = describeDiffs(files, query, bytes, unread);
  if (!parts.length) return;
  const by = unfinished ? `the ${unfinished.what} and the user` : 'the user';
  section.parts.push(frame('uncommitted-change', { by }, reader.mask(text)));
  for (const part of parts)
    section.items.push({ path: part.path, reason: 'Your uncommitted change', tokens: tokensOf(part.text) });
}
