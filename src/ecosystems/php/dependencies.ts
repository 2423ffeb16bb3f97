import { join } from 'node:path';
import type { Dependencies, Diagnosis } from '../ecosystem';
import type { Places } from '../places';
import { has, installCommand } from '../shared/installs';

const NOT_OPENED = /(?:Failed opening required|Cannot open (?:file|bootstrap script)|Could not open input file:) \S+/;
const INSTALLED_FILE = /vendor\/(?:autoload\.php|bin\/[\w.-]*\w)/;

export const dependencies: Dependencies = {
  caches: ['.phpunit.cache'],
  sources: ({ root }) => [{ path: join(root, 'vendor'), isInProject: true }],
  fallbackSetup: [{ file: 'composer.json', line: 'composer install --no-interaction' }],
  installs: [[/^composer (?:install|require|remove|update)\b/, ['composer.json', 'composer.lock']]],
  declaredIn: /composer\.json|phpstan(?:\.dist)?\.neon(?:\.dist)?/,
  lockFiles: { 'composer.lock': /"name": "(.+)",\s*"version": "(.+)"/g },
  async missing(text, folder, places) {
    const install = await installFor(NOT_OPENED.exec(text)?.[0], folder, places);
    return install && { message: `The project's dependencies are not installed. Run \`${install.line}\`.`, install };
  },
  installForCommand: (output, places) =>
    installFor(/\S+: (?:not found|No such file)/.exec(output)?.[0], places.check.cwd, places),
  complaints: [
    [
      /Composer detected issues in your platform|PHPUnit requires the .+ extensions?|This version of PHPUnit requires PHP/,
      'PHP is not the version, or lacks an extension, that the project needs. Run `composer check-platform-reqs`',
    ],
  ],
};

/** The install, if `complaint` is of a file that Composer would have put there. */
async function installFor(complaint = '', folder: string, { workspace }: Places): Promise<Diagnosis['install']> {
  const file = INSTALLED_FILE.exec(complaint)?.[0];
  if (!file || (await has(workspace, folder, file))) return undefined;
  return installCommand({ 'composer.json': 'composer install' }, folder, workspace);
}
