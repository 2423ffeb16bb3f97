import assert from 'node:assert/strict';
import { loadAsWritten } from '../unit/config/projects';

describe('a detected check on Windows', () => {
  const CASES = {
    'python -m pytest': { 'pytest.ini': '' },
    '.venv\\Scripts\\python.exe -m pytest': { 'pytest.ini': '', '.venv/pyvenv.cfg': '' },
    '.\\mvnw.cmd -B --fail-at-end test': { 'pom.xml': '', mvnw: '', 'mvnw.cmd': '' },
    'vendor\\bin\\phpunit': { 'composer.json': '{ "require-dev": { "phpunit/phpunit": "*" } }', 'phpunit.xml': '' },
    'swift test --scratch-path "%FIX_UNTIL_GREEN_SCRATCH%\\swift"': { 'Package.swift': '.testTarget(name: "A")' },
  };
  for (const [command, files] of Object.entries(CASES))
    it(`is ${command}`, async () => assert.equal((await loadAsWritten(files, { env: {} })).checks[0].command, command));
});
