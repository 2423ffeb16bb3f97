import { join } from 'node:path';
import type { Dependencies, Diagnosis } from '../ecosystem';
import type { Places } from '../places';
import { has, installCommand } from '../shared/installs';

const NO_AUTOLOADER =
  /(?:Failed opening required|Cannot open (?:file|bootstrap script)|Could not open input file:) \S*vendor\/(?:autoload\.php|bin\/)/;

export const dependencies: Dependencies = {
  caches: ['.phpunit.cache'],
  sources: ({ root }) => [{ path: join(root, 'vendor'), isInProject: true }],
  fallbackSetup: [{ file: 'composer.json', line: 'composer install --no-interaction' }],
  installs: [[/^composer (?:install|require|remove|update)\b/, ['composer.json', 'composer.lock']]],
  declaredIn: /composer\.json|phpstan(?:\.dist)?\.neon(?:\.dist)?/,
  lockFiles: { 'composer.lock': /"name": "(.+)",\s*"version": "(.+)"/g },
  async missing(text, folder, places) {
    const install = NO_AUTOLOADER.test(text) ? await installIfBare(folder, places) : undefined;
    return install && { message: `The project's dependencies are not installed. Run \`${install.line}\`.`, install };
  },
  installForCommand: async (output, places) =>
    /vendor[\\/]bin[\\/]|returned with error code 127/.test(output)
      ? installIfBare(places.check.cwd, places)
      : undefined,
  complaints: [
    [
      /Composer detected issues in your platform|PHPUnit requires the .+ extensions?|This version of PHPUnit requires PHP/,
      'PHP is not the version, or lacks an extension, that the project needs. Run `composer check-platform-reqs`',
    ],
  ],
};

async function installIfBare(folder: string, { workspace }: Places): Promise<Diagnosis['install']> {
  if (await has(workspace, folder, 'vendor/autoload.php')) return undefined;
  return installCommand({ 'composer.json': 'composer install' }, folder, workspace);
}
