// What the user has changed since the last commit, without what the run itself has.
import { posix } from 'node:path';
import { CONFIG_FILE } from '../../config/project';
import { isInstalledDependency } from '../../ecosystems/dependencies';
import type { FileChange } from '../../patch/change';
import { MASKED } from '../../patch/masked';
import { mergeFavouringOurs } from '../../patch/merge';
import { languageOf } from '../../syntax/languages';
import { readBlobs } from '../../workspace/git-reading';
import type { ChangedPath } from '../../workspace/git-state';
import { secretValues } from '../../workspace/secret-values';
import { isSecretPath } from '../../workspace/secrets';
import { LIMITS } from '../limits';
import { isForeignPath, isTestPath } from '../paths';
import { ignoreRefusal, type Reader } from '../reader';
import { decode } from '../text';
import { type FileTexts, pairMoves } from './file-texts';
import { isLockFile, isManifest } from './manifests';

type Bytes = Uint8Array | null | undefined;

interface Scope {
  changed: readonly ChangedPath[];
  ownChanges: readonly FileChange[];
  baseCommit: string;
  /** The words of the failure. Files that it names come first. */
  query: string;
}

/** The files as they may be sent, the likeliest first, and how many more were not read. */
export async function uncommittedTexts(scope: Scope, reader: Reader): Promise<{ files: FileTexts[]; unread: number }> {
  const entries = await entriesOf(scope, reader);
  const rank = ({ path }: ChangedPath): number =>
    [
      isManifest(path),
      scope.query.includes(posix.basename(path)),
      !!languageOf(path) && !isTestPath(path) && !isForeignPath(path),
      !!languageOf(path) && !isForeignPath(path),
      true,
    ].indexOf(true);
  const visible = entries
    .filter(({ path }) => reader.allows(path))
    .map((entry) => ({ entry, rank: rank(entry) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
  if (!visible.length) return { files: [], unread: 0 };
  // Hidden files are read too, to know what was moved to or from one.
  const hidden = entries.filter(({ path }) => !reader.allows(path)).slice(0, LIMITS.changedFiles);
  const wanted = [...visible.slice(0, LIMITS.changedFiles), ...hidden];
  const all = await readTexts(wanted, scope, reader);

  // The mask knows what secret files hold now, and old lines may hold what they held then.
  const oldSecrets = all.flatMap(({ path, before }) =>
    before && isSecretPath(path) ? secretValues(path, before) : [],
  );
  const shown = (path: string, text: string | null | undefined): string | null | undefined =>
    text &&
    reader.show(
      path,
      oldSecrets.reduce((rest, secret) => rest.replaceAll(secret, MASKED), text),
    ).text;
  const files = pairMoves(all)
    .filter(({ path, movedFrom = path }) => reader.allows(path) && reader.allows(movedFrom))
    .filter(({ before, after, movedFrom, note }) => before !== after || before === undefined || movedFrom || note)
    .map((file) => {
      const { path, before, after } = file;
      // A new file that is not code is most often something that a check or a build wrote.
      const isCode = isManifest(path) || (!isForeignPath(path) && (before !== null || !!languageOf(path)));
      // The config names what is held out.
      if (!isCode || path === CONFIG_FILE) return { ...file, before: before && undefined, after: after && undefined };
      // Only names and versions are taken from a lock file, and are masked then.
      if (isLockFile(path)) return file;
      return { ...file, before: shown(path, before), after: shown(path, after) };
    });
  return { files, unread: Math.max(0, visible.length - LIMITS.changedFiles) };
}

/** One for each file. Git sees no change where a patch has restored the committed text, so the run's files are added. */
async function entriesOf({ changed, ownChanges }: Scope, reader: Reader): Promise<ChangedPath[]> {
  const listing = changed.some(({ path }) => path.endsWith('/')) ? await reader.listing() : undefined;
  const entries = [...ownChanges.map(({ path }): ChangedPath => ({ path })), ...changed].flatMap((entry) =>
    entry.path.endsWith('/') ? (listing?.under(entry.path.slice(0, -1)) ?? []).map((path) => ({ path })) : entry,
  );
  const byPath = new Map<string, ChangedPath>(entries.map((entry) => [entry.path, entry]));
  return [...byPath.values()].filter(({ path, conflict }) => !conflict && !isInstalledDependency(path));
}

async function readTexts(entries: readonly ChangedPath[], scope: Scope, reader: Reader): Promise<FileTexts[]> {
  const { workspace } = reader;
  const own = new Map(scope.ownChanges.map((change) => [change.path, change]));
  let room: number = LIMITS.changedBytes;
  const fits = (path: string, size: number): boolean =>
    size <= (isLockFile(path) ? LIMITS.fileBytes : LIMITS.rankedFileBytes) && (room -= size) > 0;
  const current = async (path: string): Promise<Bytes> => {
    // A link may lead to a hidden file.
    if ((await workspace.resolve(path)) !== path) return undefined;
    const info = await workspace.stat(path);
    if (!info) return null;
    return info.kind === 'file' && fits(path, info.size) ? workspace.read(path) : undefined;
  };
  const [committed, now] = await Promise.all([
    readBlobs(
      reader.root,
      entries.map(({ path }) => `${scope.baseCommit}:./${path}`),
    ),
    Promise.all(entries.map(({ path }) => current(path).catch(ignoreRefusal))),
  ]);
  const textOf = (bytes: Bytes): string | null | undefined => bytes && decode(bytes);
  return entries.flatMap(({ path, isExecutable }, index): FileTexts[] => {
    const [change, old, onDisk] = [own.get(path), committed[index], now[index]];
    // Whose change it is cannot be told.
    if (change && (onDisk === undefined || old === undefined)) return [];
    const users = change ? mergeFavouringOurs(change.after, onDisk ?? null, change.before).bytes : onDisk;
    const [before, after] = [old && !fits(path, old.length) ? undefined : textOf(old), textOf(users)];
    if (change && (before === undefined || after === undefined)) return [];
    const note = isExecutable === undefined ? undefined : isExecutable ? 'now executable' : 'no longer executable';
    return [{ path, before, after, note }];
  });
}
