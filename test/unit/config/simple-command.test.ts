import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { prefixOf, startsWithCommand, wordsOf } from '../../../src/config/simple-command';
import { makeFolder } from '../../support/folders';

describe('an allowed command', () => {
  it('goes by whole words, however they are quoted', () => {
    const matches = (line: string) => startsWithCommand(line, 'npm install', 'sh');
    assert.deepEqual(['npm install', ` npm  'install' "a@>=2" 'b;c'`].map(matches), [true, true]);
    assert.deepEqual(['npm', 'npm installs', 'X=1 npm install', 'npm --prefix / install'].filter(matches), []);
  });

  it('has no operator, substitution, redirection or second line', () => {
    const ofSh = [
      '; b',
      ' && b',
      ' | b',
      ' &',
      ' $(b)',
      ' `b`',
      ' "$B"',
      ' > b',
      ' < b',
      '\nb',
      '\rb',
      " \\'; b \\'",
      " 'a\nb'",
      ' (b)',
    ];
    assert.deepEqual(
      ofSh.filter((rest) => startsWithCommand(`a${rest}`, 'a', 'sh')),
      [],
    );
    const ofCmd = [' & b', " 'x & b'", ' %B%', ' "%B%"', ' ^& b', ' > b', ' "x'];
    assert.deepEqual(
      ofCmd.filter((rest) => startsWithCommand(`a${rest}`, 'a', 'cmd')),
      [],
    );
  });

  it('has the words that a shell gives it', () => {
    const cwd = makeFolder();
    const piece = fc.constantFrom('a', 'b', ' ', "'", '"', "'a b'", '"; a"', '\\', '$', ';', '#', '=', '!');
    for (const pieces of fc.sample(fc.array(piece, { minLength: 1, maxLength: 5 }), { seed: 15, numRuns: 400 })) {
      const line = `printf '[%s]' x ${pieces.join('')}`;
      const words = wordsOf(line, 'sh')?.slice(2);
      if (words)
        assert.equal(
          execFileSync('sh', ['-c', line], { cwd, encoding: 'utf8' }),
          words.map((word) => `[${word}]`).join(''),
        );
    }
  });

  it('is offered by the words that say what it does', () => {
    const prefixes = {
      'npm install express@5': 'npm install',
      'npm run generate -- --all': 'npm run generate',
      '.venv/bin/python -m pip install x': '.venv/bin/python -m pip install',
      'python3 -m ruff check --fix': 'python3 -m ruff',
      'node -e "1"': 'node -e "1"',
      'a | b': undefined,
    };
    for (const [line, prefix] of Object.entries(prefixes)) assert.equal(prefixOf(line, 'sh'), prefix);
  });
});
