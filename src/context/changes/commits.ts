import { posix } from 'node:path';
import { MASKED } from '../../patch/masked';
import { readBlobs } from '../../workspace/git-reading';
import { type Commit, lastCommits } from '../../workspace/git-state';
import { withoutHiddenNames } from '../hidden-names';
import { isForeignPath } from '../paths';
import type { Reader } from '../reader';
import { clipLine, decode, sizeOf } from '../text';
import { describeDiffs } from './diffs';
import type { FileTexts } from './file-texts';
import { isLockFile, isManifest } from './manifests';

const MOST_COMMITS = 5;
const MANIFESTS_A_COMMIT = 6;
const LONGEST_SUBJECT = 100;

/** The subjects of the last commits, newest first, each with its changes to manifests. */
export async function describeCommits(from: string, query: string, bytes: number, reader: Reader): Promise<string> {
  const commits = (await lastCommits(reader.root, from, 2 * MOST_COMMITS))
    .filter(({ paths }) => paths?.some((path) => reader.allows(path)) ?? true)
    .slice(0, MOST_COMMITS);
  const wanted = commits.flatMap(({ id, paths = [] }) =>
    paths
      .filter((path) => isManifest(path) && reader.allows(path) && (isLockFile(path) || !isForeignPath(path)))
      .sort((a, b) => a.split('/').length - b.split('/').length || Number(isLockFile(a)) - Number(isLockFile(b)))
      .slice(0, MANIFESTS_A_COMMIT)
      .map((path) => ({ id, path })),
  );
  const blobs = await readBlobs(
    reader.root,
    wanted.flatMap(({ id, path }) => [`${id}^:./${path}`, `${id}:./${path}`]),
  );
  const textsOf = (path: string, index: number): FileTexts => {
    const [before, after] = blobs.slice(2 * index, 2 * index + 2).map((blob) => {
      const text = blob && decode(blob);
      // Only names and versions are taken from a lock file, and those are masked below.
      return text && (isLockFile(path) ? text : reader.show(path, text).text);
    });
    // One that came or went may have been moved from or to a hidden file.
    return before && after ? { path, before, after } : { path, before: before && undefined, after: after && undefined };
  };
  let room = bytes;
  const described = commits.map((commit) => {
    const files = wanted.flatMap(({ id, path }, index) => (id === commit.id ? textsOf(path, index) : []));
    const diffs = room > bytes / 10 ? describeDiffs(files, query, room * 0.7).text : '';
    room -= sizeOf(diffs);
    return [`* ${subjectOf(commit, reader)}`, reader.mask(diffs)].filter(Boolean).join('\n');
  });
  return described.join('\n');
}

function subjectOf({ subject, paths = [] }: Commit, reader: Reader): string {
  const named = paths.filter((path) => !reader.allows(path)).flatMap((path) => [path, posix.basename(path)]);
  const without = named.reduce((rest, name) => rest.replaceAll(name, MASKED), reader.mask(subject));
  return clipLine(withoutHiddenNames(without, reader), LONGEST_SUBJECT);
}
