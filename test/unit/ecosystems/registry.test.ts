import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { callsOf } from '../../../src/config/commands/calls';
import { ECOSYSTEMS } from '../../../src/ecosystems';
import { rootAsItIsNow } from '../../../src/ecosystems/folder';
import { TOOLS, toolOf } from '../../../src/ecosystems/tools';
import { openWorkspace } from '../../../src/workspace/disk';
import { PROJECT_ROOT, makeFolder } from '../../support/folders';

const SOURCE = path.join(PROJECT_ROOT, 'src');
const RUNNERS =
  `jest vitest mocha ava jasmine playwright node:test eslint prettier biome tsc pytest unittest django mypy
  pyright ruff cargo clippy rustc rustfmt gofmt golangci-lint maven mvnw? surefire gradlew? rspec minitest rubocop phpunit
  phpstan ctest gtest xunit nunit`.split(/\s+/);

describe('the registry of ecosystems', () => {
  it('leaves at most three other source files that name a runner', () => {
    const namesRunner = new RegExp(`\\b(?:${RUNNERS.join('|')}|go test|go vet)\\b(?!-disable|-enable)`, 'i');
    const naming = fs
      .readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.tsx?$/.test(file) && !file.startsWith('ecosystems'))
      .filter((file) => namesRunner.test(fs.readFileSync(path.join(SOURCE, file), 'utf8')));
    assert.ok(naming.length <= 3, `Move what these know into src/ecosystems: ${naming.join(', ')}`);
  });

  it('lists every folder, and no two tools of one name', () => {
    const folders = fs
      .readdirSync(path.join(SOURCE, 'ecosystems'), { withFileTypes: true })
      .flatMap((entry) => (entry.isDirectory() && entry.name !== 'shared' ? entry.name : []));
    assert.deepEqual(ECOSYSTEMS.map(({ name }) => name).sort(), folders.sort());
    const names = TOOLS.map(({ name }) => name);
    assert.deepEqual(names, [...new Set(names)]);
  });

  it('tells the kind of check that a command is', async () => {
    const root = rootAsItIsNow(await openWorkspace(makeFolder({ 'manage.py': '' })));
    const kinds = {
      'npx vitest run': 'test',
      'node --test': 'test',
      'node tool.js --test': undefined,
      'tsc --noEmit': 'typecheck',
      'uv run python -m pytest -q': 'test',
      'python manage.py test': 'test',
      'python manage.py migrate': undefined,
      'go vet ./...': 'lint',
      'cargo +nightly clippy': 'lint',
      'cargo publish': undefined,
      './gradlew :app:test': 'test',
      'mvn deploy': undefined,
      'mix test': 'test',
    };
    for (const [command, kind] of Object.entries(kinds))
      assert.equal(toolOf((await callsOf(command, root)).at(-1))?.kind, kind, command);
  });
});
