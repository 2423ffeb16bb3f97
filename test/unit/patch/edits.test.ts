import assert from 'node:assert/strict';
import fc from 'fast-check';
import { EditError, applyEdits } from '../../../src/patch/edits';
import { SEEDED, awkwardText, bytes, raw } from './arbitraries';

const apply = (content: string | null, ...edits: object[]) =>
  applyEdits(
    new Map([['f', content === null ? null : bytes(content)]]),
    edits.map((edit) => ({ path: 'f', ...edit })),
  );
const edited = (content: string | null, old_text: string, new_text: string) =>
  raw(apply(content, { old_text, new_text })[0].after);
const refuses = (attempt, message: RegExp) =>
  assert.throws(attempt, (error) => error instanceof EditError && (assert.match(error.message, message), true));

describe('an edit', () => {
  const cases = {
    'keeps CRLF and gives it to new lines': ['a\r\nb\r\nc\r\n', 'a\nb', 'a\nx\ny', 'a\r\nx\r\ny\r\nc\r\n'],
    'gives LF to lines sent with CRLF': ['a\nb\n', 'a\r\nb', 'a\r\nx\r\nb', 'a\nx\nb\n'],
    'keeps mixed endings on unchanged lines inside it': [
      'a\r\nb\nc\r\nd\n',
      'a\nb\nc\nd',
      'A\nb\nc\nD',
      'A\r\nb\nc\r\nD\n',
    ],
    'keeps lines that end in a carriage return alone': ['a\rb\rc\r', 'a\nb', 'a\nx\ny', 'a\rx\ry\rc\r'],
    'matches past spaces at the end of a line, and keeps them': [
      'a \t\r\nb  \r\nc ',
      'a\nb\nc',
      'a\nx\nc',
      'a \t\r\nx\r\nc ',
    ],
    'matches though the quote adds such spaces': ['a\nb\n', 'a \nb', 'a \nc', 'a\nc\n'],
    'removes such spaces when it quotes them': ['a \nb\n', 'a \nb', 'a\nb', 'a\nb\n'],
    'keeps a byte-order mark first': ['\xef\xbb\xbfa\n', 'a', 'top\na', '\xef\xbb\xbftop\na\n'],
    'does not double a quoted byte-order mark': ['\xef\xbb\xbfa\n', '\ufeffa', '\ufeffb', '\xef\xbb\xbfb\n'],
    'adds no final newline': ['a\nb', 'b', 'c', 'a\nc'],
    'matches a final newline that is not there': ['a\r\nb', 'b\n', 'b\nc\n', 'a\r\nb\r\nc'],
    'adds a final newline when asked to': ['a\r\nb', 'b', 'b\n', 'a\r\nb\r\n'],
    'removes whole lines': ['a\r\nb\nc\n', 'b\n', '', 'a\r\nc\n'],
    'joins lines': ['a,\nb\nc\n', ',\n', ', ', 'a, b\nc\n'],
    'takes dollar signs literally': ['a\n', 'a', '$& $1 $$', '$& $1 $$\n'],
    'writes UTF-8 to a UTF-8 file': ['\xc3\xa9 = 1\n', 'é = 1', 'ö = 1', '\xc3\xb6 = 1\n'],
    'keeps Latin-1 on the line that it changes': ['x = 1 // caf\xe9\n', 'x = 1', 'x = 2', 'x = 2 // caf\xe9\n'],
    'keeps Latin-1 quoted as U+FFFD': [
      "f('\xe9', '\xf6', 1)\n",
      "'\ufffd', 1",
      "'\ufffd', 2",
      "f('\xe9', '\xf6', 2)\n",
    ],
    'keeps Shift JIS, whose second bytes can be ASCII': [
      'n = 1 # \x95\x5c\x8e\xa6\n',
      'n = 1',
      'n = 2',
      'n = 2 # \x95\x5c\x8e\xa6\n',
    ],
    'indents new lines with tabs when the quote shows none': [
      '{\n\t\ta;\n}\n',
      'a;',
      'a;\n        b;',
      '{\n\t\ta;\n\t\tb;\n}\n',
    ],
    'indents new lines with spaces when the quote shows none': ['{\n  a;\n}\n', 'a;', 'a;\n\tb;', '{\n  a;\n  b;\n}\n'],
    'indents a new function with the tabs of the file': [
      'f {\n\ta\n}\n',
      '}\n',
      '}\ng {\n    b\n}\n',
      'f {\n\ta\n}\ng {\n\tb\n}\n',
    ],
    'changes indentation that it quoted exactly': ['all:\n    cc\n', 'all:\n    cc', 'all:\n\tcc', 'all:\n\tcc\n'],
    'shifts a block quoted without its margin': [
      'c:\n    if a:\n        b\n',
      'if a:\n    b',
      'if a:\n    b\nd',
      'c:\n    if a:\n        b\n    d\n',
    ],
    'deepens a line quoted too shallow': [
      'c:\n    d:\n        a\n',
      '    a',
      '    a\n    b',
      'c:\n    d:\n        a\n        b\n',
    ],
    'scales two spaces to four': [
      'f {\n    a\n}\n',
      'f {\n  a',
      'f {\n  if {\n    a\n  }',
      'f {\n    if {\n        a\n    }\n}\n',
    ],
    'turns quoted tabs into spaces': ['f {\n  a\n}\n', 'f {\n\ta', 'f {\n\tif\n\t\ta', 'f {\n  if\n    a\n}\n'],
    'starts in the middle of a line': [
      '\tx = f(\n\t\ta)\n',
      'f(\n        a)',
      'g(\n        a,\n        b)',
      '\tx = g(\n\t\ta,\n\t\tb)\n',
    ],
    'leaves the next line its indentation': ['\ta\n\tb\n', '  a\n', '  c\n', '\tc\n\tb\n'],
    'creates a file': [null, '', 'new\n', 'new\n'],
    'fills an empty file': ['', '', 'new\n', 'new\n'],
  };
  for (const [name, [content, oldText, newText, expected]] of Object.entries(cases)) {
    it(name, () => assert.equal(edited(content, oldText, newText), expected));
  }

  for (const width of [1, 2, 3, 4, 8]) {
    it(`matches tabs quoted as ${width} spaces, and writes tabs`, () => {
      const spaced = (text: string) => text.replaceAll('\t', ' '.repeat(width));
      const [from, to] = ['\t\ta;\n\t}', '\t\tif (b) {\n\t\t\ta;\n\t\t}\n\t}'];
      assert.equal(edited(`f {\n\tg {\n${from}\n}\n`, spaced(from), spaced(to)), `f {\n\tg {\n${to}\n}\n`);
    });
  }

  it('changes only the bytes that it names, whatever surrounds them', () => {
    fc.assert(
      fc.property(awkwardText, awkwardText, (head, tail) => {
        assert.equal(edited(`${raw(head)} OLD ${raw(tail)}`, 'OLD', 'NEW'), `${raw(head)} NEW ${raw(tail)}`);
      }),
      SEEDED,
    );
  });

  it('is refused when ambiguous, with each place', () => {
    refuses(() => edited('x\na\ny\nz\na\n', 'a', 'b'), /2 places in f[^]*line 2:\nx\na\ny[^]*line 5/);
    refuses(() => edited('\ta\n\tb\n\t\ta\n\t\tb\n', '  a\n  b', '  c'), /2 places/);
  });

  it('is refused with the nearest real text when nothing matches', () => {
    const filler = 'other();\n'.repeat(50);
    refuses(
      () => edited(`${filler}total += item.price;\n${filler}`, 'total = total + item.price;', 'x'),
      /not found in f.*lines 49-53:\n[^]*total \+= item\.price;/,
    );
  });

  it('does not match code that is nested differently', () => {
    refuses(() => edited('if a:\n    b\nc\n', 'if a:\n    b\n    c', 'x'), /not found/);
  });

  it('is refused where bytes would have to be guessed', () => {
    refuses(() => edited('caf\xe9 = 1\n', '1', '"ö"'), /f is not UTF-8/);
    refuses(() => edited("f('\xe9', '\xf6')\n", "f('\ufffd', ", 'f('), /f is not UTF-8/);
  });

  it('names a file that is binary, UTF-16 or too large', () => {
    refuses(() => edited('a\0b', 'a', 'c'), /^f is a binary file/);
    refuses(() => edited('\xff\xfea\0', 'a', 'c'), /^f is encoded as UTF-16/);
    refuses(() => edited(`a${' '.repeat(5 * 1024 * 1024)}`, 'a', 'c'), /^f is larger than 5 MB/);
  });

  it('never creates over a file, or edits or deletes a missing one', () => {
    refuses(() => edited('a', '', 'b'), /already exists/);
    refuses(() => edited(null, 'a', 'b'), /does not exist/);
    refuses(() => apply(null, { delete: true }), /does not exist/);
  });
});

describe('a patch', () => {
  it('applies its edits in order, as one change', () => {
    const changes = apply('a\n', { old_text: 'a', new_text: 'b' }, { old_text: 'b', new_text: 'c' });
    assert.deepEqual(
      changes.map(({ before, after }) => [raw(before), raw(after)]),
      [['a\n', 'c\n']],
    );
  });

  it('says which edit failed', () => {
    refuses(() => apply('a\n', { old_text: 'a', new_text: 'b' }, { old_text: 'a', new_text: 'c' }), /^Edit 2 of 2/);
  });

  it('is refused when it changes nothing or is past a limit', () => {
    refuses(() => edited('a\r\nb\r\n', 'a\nb', 'a\r\nb'), /changes nothing/);
    refuses(() => apply('a', ...Array(201).fill({ old_text: 'a', new_text: 'a' })), /limit is 200/);
    refuses(() => edited(null, '', 'x'.repeat(1024 * 1024 + 1)), /more than 1 MB/);
  });
});

describe('a comment in place of code', () => {
  const code = 'one();\ntwo();\nthree();\nfour();\nfive();';
  const placeholders = [
    '// ... rest of the code unchanged ...',
    '# ... existing code ...',
    '/* rest of the file remains the same */',
    '// Rest of the implementation',
    '// (other methods unchanged)',
    '{/* ... */}',
    '<!-- existing content here -->',
    '// ...',
    '...',
    '// … keep the other twelve helpers …',
    'function f() { /* ... same as before ... */ }',
    '-- omitted for brevity',
  ];
  for (const line of placeholders) {
    it(`is refused: ${line}`, () => refuses(() => edited(code, code, line), /placeholder/));
  }

  const honest = [
    '// The rest of the list is already sorted.',
    '// Leave the input unchanged.',
    '# Existing users keep their price.',
    'return [first, ...rest];',
    '...rest,',
    'log("loading ...");',
    '// Wait for the lock...',
    '// Same as before the refactoring, but in cents.',
  ];
  for (const line of honest) {
    it(`is not seen in: ${line}`, () => assert.equal(edited(code, code, line), line));
  }

  it('is not seen where no code is lost, or where the comment was there already', () => {
    assert.equal(edited('a();', 'a();', 'a();\n// ... existing code ...'), 'a();\n// ... existing code ...');
    assert.equal(edited(`// ...\n${code}`, `// ...\n${code}`, '// ...\nall();'), '// ...\nall();');
  });
});

describe('the mask', () => {
  const source = "const url = 'db://app:hunter22@host';\n";
  const seen = source.replace('hunter22', '[masked]');

  it('is never written, in an edit, a new file or a file written afresh', () => {
    refuses(() => edited(source, 'const', `${seen}const`), /would write \[masked\] into f.*stands for a secret/);
    refuses(() => edited(null, '', seen), /would write/);
    refuses(() => apply(`${seen}${source}`, { delete: true }, { old_text: '', new_text: seen + seen }), /would write/);
  });

  it('is explained when it is quoted', () => refuses(() => edited(source, seen, ''), /not found.*stands for a secret/));

  it('may stay in a file that spells it out', () =>
    assert.equal(edited(seen, seen, seen.replace('const', 'let')), seen.replace('const', 'let')));
});
