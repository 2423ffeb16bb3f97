// The files that say what a project depends on and how strictly it is checked.
import { posix } from 'node:path';
import { DEPENDENCIES } from '../../ecosystems/dependencies';
import { anyOf } from '../../ecosystems/shared/text';

const MANIFEST = new RegExp(`(?:^|/)(?:${anyOf(DEPENDENCIES.map(({ declaredIn }) => declaredIn)).source})$`);
const LOCK_FILES = new Map(DEPENDENCIES.flatMap(({ lockFiles = {} }) => Object.entries(lockFiles)));

export function isManifest(path: string): boolean {
  return MANIFEST.test(path) || isLockFile(path);
}

export function isLockFile(path: string): boolean {
  return LOCK_FILES.has(posix.basename(path));
}

/** Such as "express 4.21.2 → 5.1.0", for each package that has changed: upgrades first, then what came and went. */
export function lockChanges(path: string, before: string, after: string): string[] {
  const find = LOCK_FILES.get(posix.basename(path));
  const versionsIn = (text: string): Map<string, Set<string>> => {
    const versions = new Map<string, Set<string>>();
    const packages = find instanceof RegExp ? [...text.matchAll(find)].map((match) => match.slice(1)) : find?.(text);
    for (const [name = '', version = ''] of packages ?? [])
      versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
    return versions;
  };
  const [old, now] = [versionsIn(before), versionsIn(after)];
  const named = (versions?: Set<string>): string => (versions ? [...versions].sort().join(' and ') : 'none');
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => named(old.get(name)) !== named(now.get(name)))
    .sort((a, b) => Number(old.has(b) && now.has(b)) - Number(old.has(a) && now.has(a)))
    .map((name) => `${name} ${named(old.get(name))} → ${named(now.get(name))}`);
}
