import { ECOSYSTEMS } from './index';

export const DEPENDENCIES = ECOSYSTEMS.flatMap(({ dependencies }) => dependencies ?? []);

/** Folders that are left out of a listing even where nothing ignores them. */
export const UNLISTED_FOLDERS = DEPENDENCIES.flatMap(({ folders = [], caches = [] }) => [...folders, ...caches]);

const FOLDERS = DEPENDENCIES.flatMap(({ folders = [], vendored = [] }) => [...folders, ...vendored]);
const INSTALLED = new RegExp(`(?:^|/)(?:${FOLDERS.join('|').replaceAll('.', '\\.')})(?:/|$)`, 'i');

export function isInstalledDependency(path: string): boolean {
  return INSTALLED.test(path);
}
