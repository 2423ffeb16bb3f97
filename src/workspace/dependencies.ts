/** Folders that only a package manager fills. They are left out of a listing even where nothing ignores them. */
export const INSTALL_FOLDERS = [
  'node_modules',
  'bower_components',
  'jspm_packages',
  '.pnpm-store',
  '.venv',
  'venv',
  '.tox',
  '.nox',
  '__pypackages__',
  'site-packages',
  'dist-packages',
];

const FOLDERS = [...INSTALL_FOLDERS, 'vendor', '.yarn/cache', '.yarn/unplugged', '.cargo/registry', 'go/pkg/mod'];
const INSTALLED = new RegExp(`(?:^|/)(?:${FOLDERS.join('|').replaceAll('.', '\\.')})(?:/|$)`, 'i');

export function isInstalledDependency(path: string): boolean {
  return INSTALLED.test(path);
}
