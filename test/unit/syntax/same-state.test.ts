import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readCode } from '../../../src/guard/code';
import { LANGUAGES, TEXT } from '../../../src/syntax/languages';
import { stateKey } from '../../../src/syntax/same-state';
import { tokenize } from '../../../src/syntax/tokens';
import { loadEveryGrammar } from '../../support/grammars';
import { change } from '../guard/support';

const isSame = (path, before, after) => stateKey([change(path, before, after)]) === stateKey([]);

describe('stateKey', () => {
  before(loadEveryGrammar);

  it('ignores comments, spacing and line endings', () => {
    assert.ok(isSame('a.js', 'f(a+1);\n', '// why\r\nf( a + 1 ); /* again */\r\n'));
    assert.ok(isSame('a.py', 'if a:\n  f(a,\n    b)\n', '# why\nif a:\n\n    f(a, b)  # again\n'));
    assert.ok(isSame('a.rs', "fn f<'a>(x: &'a str) {}", "// it's\nfn f<'a>(x: &'a str) { }"));
  });

  it('sees strings, patterns and the indentation of Python', () => {
    assert.ok(!isSame('a.js', "f('a b');", "f('a  b');"));
    assert.ok(!isSame('a.js', "f('http://a');", "f('http://b');"));
    assert.ok(!isSame('a.js', 'f(/[/*]a/);', 'f(/[/*]b/);'));
    assert.ok(!isSame('a.js', 'f(`${`//`} a`);', 'f(`${`//`} b`);'));
    assert.ok(!isSame('a.py', 'if a:\n    f()\n    g()\n', 'if a:\n    f()\ng()\n'));
    assert.ok(!isSame('a.py', null, ''));
  });

  it('does not depend on the order of the changes', () => {
    const changes = [change('a.js', 'a', 'b'), change('b.js', 'a', null)];
    assert.equal(stateKey(changes), stateKey(changes.toReversed()));
    assert.notEqual(stateKey(changes), stateKey(changes.slice(1)));
  });
});

describe('reading code', () => {
  before(loadEveryGrammar);

  const pieces = [
    '"',
    "'",
    '`',
    '${',
    '}',
    '/',
    '/*',
    '*/',
    '#',
    '\\',
    '\n',
    ' ',
    'r#"',
    '"""',
    '1',
    '+',
    'a',
    '=',
    '[',
    '(',
    ')',
  ];
  const anyText = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(''));
  const anyLanguage = fc.constantFrom(TEXT, ...LANGUAGES.flatMap((one) => [one, { ...one, grammar: undefined }]));

  it('loses nothing but spaces, and adds no line, however broken the text', () => {
    const property = fc.property(anyText, anyLanguage, (text, language) => {
      const tokens = tokenize(text, language).map((token) => token.text);
      assert.equal(tokens.join('').replace(/\s/g, ''), text.replace(/\s/g, ''));
      assert.ok(readCode('a', text, language).text.split('\n').length <= text.split('\n').length);
    });
    fc.assert(property, { seed: 1, numRuns: 4000 });
  });
});
