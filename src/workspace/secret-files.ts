import fs from 'node:fs/promises';
import path from 'node:path';
import { isInstalledDependency } from './dependencies';
import { matcher } from './globs';
import { isSecretPath } from './secrets';
import type { Workspace } from './workspace';

const MOST_FOLDERS = 500;
const MOST_ENTRIES = 20_000;
const MANIFEST = /\/(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml|\.env\.\w+)$/;

/** The secret files, then the excluded ones. Those that git ignores are the likeliest, and are in no listing. */
export async function findSecretFiles(workspace: Workspace, exclude: readonly string[]): Promise<string[]> {
  const isExcluded = matcher(exclude);
  const isWanted = (file: string): boolean => isSecretPath(file) || isExcluded(file);
  const listed = await workspace.list();
  const packages = listed.filter((file) => MANIFEST.test(file)).map((file) => path.posix.dirname(file));
  const named = exclude.map((glob) => path.posix.normalize(glob.replace(/[^/]*[*?{].*|\/$/, '') || '.'));
  const near = await filesNear(workspace.root, ['.', ...named, ...packages]);
  const files = [...new Set([...listed.filter(isWanted), ...[...named, ...near].filter(isWanted)])];
  return [...files.filter(isSecretPath), ...files.filter((file) => !isSecretPath(file))];
}

/** A breadth-first look around `starts`, of the same cost however large the tree is. */
async function filesNear(root: string, starts: readonly string[]): Promise<string[]> {
  const folders = new Set(starts.filter((folder) => !folder.startsWith('..')));
  const files: string[] = [];
  let visited = 0;
  for (const folder of folders) {
    if (++visited > starts.length && (visited > MOST_FOLDERS || files.length > MOST_ENTRIES)) break;
    for (const entry of await fs.readdir(path.join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const file = folder === '.' ? entry.name : `${folder.replace(/\/$/, '')}/${entry.name}`;
      if (!entry.isDirectory()) files.push(file);
      else if (entry.name !== '.git' && !isInstalledDependency(entry.name)) folders.add(file);
    }
  }
  return files;
}
