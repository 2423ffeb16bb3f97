import { readBlobs } from '../../workspace/git-reading';
import { lastCommits } from '../../workspace/git-state';
import { languageOf } from '../../syntax/languages';
import { frame } from '../frame';
import { isForeignPath } from '../paths';
import { queryOf } from '../ranking/leads';
import { identifiersIn } from '../ranking/words';
import type { Reader } from '../reader';
import type { Section } from '../section';
import type { Situation } from '../situation';
import { decode, tokensOf } from '../text';
import { describeDiffs } from './diffs';
import { isManifest } from './manifests';

const MOST_FILES = 20;
const SHORTEST_NAME = 4;

/** Its edits to code that a failure points at, or that lost a name which a failure speaks of. */
export async function addLastCommit(
  section: Section,
  situation: Situation,
  bytes: number,
  reader: Reader,
): Promise<void> {
  const [commit] = await lastCommits(reader.root, situation.baseCommit ?? 'HEAD', 1);
  const paths = (commit?.paths ?? []).filter(
    (path) => languageOf(path) && reader.allows(path) && !isForeignPath(path) && !isManifest(path),
  );
  if (!commit || !paths.length || paths.length > MOST_FILES) return;
  const blobs = await readBlobs(
    reader.root,
    paths.flatMap((path) => [`${commit.id}^:./${path}`, `${commit.id}:./${path}`]),
  );
  const query = queryOf(situation);
  const asked = [...identifiersIn(query)].filter(({ length }) => length >= SHORTEST_NAME);
  const places = situation.failing.flatMap(({ failures }) => failures.flatMap((one) => [one, ...(one.frames ?? [])]));
  const files = paths.flatMap((path, index) => {
    const [before, after] = blobs.slice(2 * index, 2 * index + 2).map((bytes) => {
      const text = bytes && decode(bytes);
      return text && reader.show(path, text).text;
    });
    // One that came or went may have been moved from or to a hidden file.
    if (!before || !after) return [];
    const [had, has] = [identifiersIn(before), identifiersIn(after)];
    const bears = places.some(({ file }) => file === path) || asked.some((name) => had.has(name) && !has.has(name));
    return bears ? [{ path, before, after }] : [];
  });
  const { text, parts } = describeDiffs(files, query, bytes);
  if (!parts.length) return;
  section.parts.push(frame('in-the-last-commit', {}, reader.mask(text)));
  for (const part of parts)
    section.items.push({ path: part.path, reason: 'Changed by the last commit', tokens: tokensOf(part.text) });
}
