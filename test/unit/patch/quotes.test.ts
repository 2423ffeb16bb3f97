import assert from 'node:assert/strict';
import fc from 'fast-check';
import { withoutBulk } from '../../../src/patch/bulk';
import { applyEdits } from '../../../src/patch/edits';
import { SEEDED } from './arbitraries';

const mask = (text: string) => text.replace(/hunter\d+/g, '[masked]');
const edited = (content: string, old_text: string, new_text: string, more = {}) => {
  const edit = { path: 'f', old_text, new_text, ...more };
  return Buffer.from(applyEdits(new Map([[edit.path, Buffer.from(content)]]), [edit], { mask })[0].after).toString();
};
const ALL = { replace_all: true };

describe('replace_all', () => {
  it('replaces every place, keeping each line ending', () => {
    assert.equal(edited('a(a)\r\nb\na', 'a', 'aa', ALL), 'aa(aa)\r\nb\naa');
    assert.equal(edited('a\n', 'a', '$&b', ALL), '$&b\n');
  });

  it('is suggested when a quote matches twice', () => assert.throws(() => edited('a a\n', 'a', 'b'), /replace_all/));

  it('refuses to make a file huge', () =>
    assert.throws(() => edited('a'.repeat(100_000), 'a', 'b'.repeat(1_000), ALL), /too large/));
});

describe('a quote with look-alike characters', () => {
  const cases = {
    'keeps a no-break space on a changed line': [
      'f(n + "\u00a0€");\n',
      'f(n + " €")',
      'f(m + " €")',
      'f(m + "\u00a0€");\n',
    ],
    'keeps one on a line that stays': ['a\u202fb\r\nc\r\n', 'a b\nc', 'a b\nd', 'a\u202fb\r\nd\r\n'],
    'keeps what is invisible': ['go(\u200b1);\n', 'go(1);', 'go(1, 2);', 'go(\u200b1, 2);\n'],
    'keeps curly quotation marks': ["say('it’s', 1)\n", "say('it's', 1)", "say('it's', 2)", "say('it’s', 2)\n"],
    'keeps a decomposed accent': ['cafe\u0301 = 1\n', 'caf\u00e9 = 1', 'caf\u00e9 = 2', 'cafe\u0301 = 2\n'],
    'writes none that the model only imagined': ['a = 1\n', 'a\u00a0= 1', 'a\u00a0= 2\u00a0+ 3', 'a = 2 + 3\n'],
    'does not carry one into rewritten code': ['f("1\u00a0€")\n', 'f("1 €")', 'return x', 'return x\n'],
    'can replace one that is quoted exactly': ['a\u00a0= 1\n', 'a\u00a0=', 'a =', 'a = 1\n'],
  };
  for (const [name, [content, from, to, result]] of Object.entries(cases))
    it(name, () => assert.equal(edited(content, from, to), result));

  it('names the character when nothing would change', () =>
    assert.throws(() => edited('a\u00a0= 1\n', 'a = 1', 'a = 1'), /holds U\+00A0/));
});

describe('a quote with a masked value', () => {
  const pair = "a = 'hunter1'\nb = 'hunter2'\n";

  it('keeps the real value', () =>
    assert.equal(edited("go('hunter1', 1)\r\n", "go('[masked]', 1)", "run('[masked]', 2)"), "run('hunter1', 2)\r\n"));

  it('keeps each value with its line when the lines change places', () =>
    assert.equal(edited(pair, mask(pair), "b = '[masked]'\na = '[masked]'\n"), "b = 'hunter2'\na = 'hunter1'\n"));

  it('may drop one', () =>
    assert.equal(edited(pair, mask(pair), "a = env.A\nb = '[masked]'\n"), "a = env.A\nb = 'hunter2'\n"));

  it('is refused when it copies one, or when it is unclear which is meant', () => {
    assert.throws(() => edited(pair, "a = '[masked]'", "a = '[masked]' + '[masked]'"), /not clear which/);
    assert.throws(() => edited(pair, mask(pair), "c = '[masked]';\n"), /not clear which/);
  });

  it('cannot find or change what is hidden', () => {
    assert.throws(
      () => edited(pair, 'hunter1', 'x'),
      (error: Error) => /not found/.test(error.message) && !/hunter/.test(error.message),
    );
    assert.equal(edited(`${pair}hunt(); hunt()\n`, 'hunt', 'seek', ALL), `${pair}seek(); seek()\n`);
    assert.throws(() => edited(pair, 'masked', 'x', ALL), /not clear which/);
  });

  it('gives what the same edit gives on the real text, or is refused', () => {
    const line = fc.tuple(fc.constantFrom('a', 'b', 'f(', ''), fc.boolean(), fc.constantFrom(';', ', 1', ''));
    fc.assert(
      fc.property(fc.array(line, { minLength: 1, maxLength: 6 }), fc.nat(), (parts, at) => {
        const lines = parts.map(([lead, isSecret, tail], n) => `${lead} ${isSecret ? `hunter${n}` : `v${n}`}${tail}\n`);
        const wanted = lines.with(at % lines.length, `new${lines[at % lines.length]}`).join('');
        const content = lines.join('');
        try {
          assert.equal(edited(content, mask(content), mask(wanted)), wanted);
        } catch (error) {
          assert.match(error.message, /not clear which|not found/);
        }
      }),
      SEEDED,
    );
  });
});

describe('bulk data', () => {
  const data = 'aB3/'.repeat(500);
  const cell = (source: string, text: string) => ({ outputs: [{ text: Array(80).fill(text) }], source: [source] });
  const notebook = JSON.stringify({ cells: [cell('rate = 1', 'rate = 1\n'), cell('show()', 'x\n')] }, null, 1);

  it('is left out of data URIs and long runs, but not what is code or a test', () => {
    const svg = `<svg a='1'>${'<g/>'.repeat(100)}`;
    assert.equal(
      withoutBulk('f', `url(data:font/woff;base64,${data}) x`),
      'url(data:font/woff;base64,[2000 characters hidden]) x',
    );
    assert.equal(withoutBulk('f', `"data:image/svg+xml,${svg}";`), '"data:image/svg+xml,[411 characters hidden]";');
    assert.equal(withoutBulk('f', `k = '${data}==';`), "k = '[2002 characters hidden]';");
    for (const text of ['"data:text/plain,short"', `\`data:text/html,\${${'x + '.repeat(99)}1}\``, '9'.repeat(2000)])
      assert.equal(withoutBulk('f', text), text);
  });

  it('keeps its bytes when its line is edited, and its mark is never written', () => {
    const content = `const A = 'data:image/png;base64,${data}';\n`;
    const seen = withoutBulk('f', content);
    assert.equal(edited(content, seen, seen.replace('A', 'B')), content.replace('A', 'B'));
    assert.equal(edited(content, 'const', 'let'), content.replace('const', 'let'));
    assert.throws(() => edited('', '', seen), /would write \[2000 characters hidden\]/);
  });

  it("leaves a notebook's code in view and editable, where its outputs repeat it too", () => {
    const seen = withoutBulk('n.ipynb', notebook);
    assert.ok(seen.length < 300 && seen.includes('show()'), seen);
    const wanted = notebook.replace('"rate = 1"', '"rate = 2"');
    assert.equal(edited(notebook, 'rate = 1', 'rate = 2', { path: 'n.ipynb' }), wanted);
    assert.equal(edited(notebook, seen, seen.replace('rate = 1', 'rate = 2'), { path: 'n.ipynb' }), wanted);
    assert.equal(edited(notebook, 'show()', 'go()', { path: 'n.ipynb' }), notebook.replace('show()', 'go()'));
  });
});
