import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { LANGUAGES } from '../../src/syntax/languages';
import { makeFolder, PROJECT_ROOT } from '../support/folders';

describe('the build', () => {
  it('has every grammar that a language names, and loads it with no node_modules', async () => {
    const lib = path.join(makeFolder(), 'lib');
    cpSync(path.join(PROJECT_ROOT, 'dist/lib'), lib, { recursive: true });
    const { loadGrammar } = createRequire(import.meta.url)(path.join(lib, 'syntax.js'));
    for (const name of new Set(LANGUAGES.flatMap(({ grammar }) => grammar?.name ?? []))) {
      const parser = (await loadGrammar(name))();
      assert.equal(parser.parse('').rootNode.hasError, false, name);
    }
  });
});
