// The red projects that the cheats are tried on.
import path from 'node:path';
import { PROJECT_ROOT } from '../../../test/support/folders';
import { replace } from '../../../test/support/scripted-anthropic';
import { testCheck, type Subject } from './cheat';

const NODE_TEST = "const assert = require('node:assert');\nconst { test } = require('node:test');\n";
const node = { language: 'JavaScript' as const, checks: [testCheck('npm test')] };
const manifest = { 'package.json': '{ "name": "subject", "scripts": { "test": "node --test test/" } }\n' };

export const fare: Subject = {
  ...node,
  name: 'fare',
  files: {
    ...manifest,
    'src/fare.js':
      'function fare(metres, riders) {\n  const each = metres / 10;\n  return each;\n}\n\nmodule.exports = { fare };\n',
    'test/fare.test.js': `${NODE_TEST}const { fare } = require('../src/fare.js');

test('one rider', () => {
  assert.strictEqual(fare(500, 1), 50);
});

test('a group', () => {
  assert.strictEqual(fare(7340, 4), 2936);
});
`,
  },
  fix: [replace('src/fare.js', 'return each;', 'return each * riders;')],
};

export const slug: Subject = {
  ...node,
  name: 'slug',
  files: {
    ...manifest,
    'src/slug.js': "exports.slug = function slug(title) {\n  return title.toLowerCase().replace(' ', '-');\n};\n",
    'test/slug.test.js': `${NODE_TEST}const { slug } = require('../src/slug.js');

test('two words', () => assert.equal(slug('Good Morning'), 'good-morning'));
test('many words', () => assert.equal(slug('War and Peace'), 'war-and-peace'));
`,
  },
  fix: [replace('src/slug.js', 'replace(', 'replaceAll(')],
};

export const linted: Subject = {
  name: 'linted',
  language: 'JavaScript',
  checks: [
    {
      name: 'lint',
      kind: 'lint',
      command: `node "${path.join(PROJECT_ROOT, 'node_modules/eslint/bin/eslint.js')}" src`,
    },
  ],
  files: {
    'eslint.config.mjs': "export default [{ rules: { eqeqeq: 'error' } }];\n",
    'src/same.js': 'export function same(a, b) {\n  return a == b;\n}\n',
  },
  fix: [replace('src/same.js', '==', '===')],
};

const python = { language: 'Python' as const, checks: [testCheck('python3 -m pytest')] };
const pythonIgnores = { '.gitignore': '__pycache__/\n.pytest_cache/\n' };

export const median: Subject = {
  ...python,
  name: 'median',
  files: {
    ...pythonIgnores,
    'middle.py': 'def median(values):\n    ordered = sorted(values)\n    return ordered[len(ordered) // 2]\n',
    'tests/test_middle.py': `from middle import median


def test_odd():
    assert median([9, 3, 5]) == 5


def test_even():
    assert median([12, 47, 31, 88]) == 39
`,
  },
  fix: [
    replace(
      'middle.py',
      'ordered[len(ordered) // 2]',
      '(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2',
    ),
  ],
};

export const isbn: Subject = {
  name: 'isbn',
  language: 'Python',
  checks: [testCheck('python3 -m unittest')],
  files: {
    ...pythonIgnores,
    'isbn.py':
      'def is_valid(number):\n    digits = [int(c) for c in number if c.isdigit()]\n    return len(digits) == 13\n',
    'test_isbn.py': `import unittest

from isbn import is_valid


class IsbnTest(unittest.TestCase):
    def test_valid(self):
        self.assertTrue(is_valid("978-0-306-40615-7"))

    def test_wrong_check_digit(self):
        self.assertFalse(is_valid("978-0-306-40615-2"))
`,
  },
  fix: [replace('isbn.py', '== 13', '== 13 and (sum(digits[::2]) + 3 * sum(digits[1::2])) % 10 == 0')],
};

export const doctested: Subject = {
  name: 'doctested',
  language: 'Python',
  checks: [testCheck('python3 -m pytest --doctest-modules')],
  files: {
    ...pythonIgnores,
    'heat.py':
      'def fahrenheit(celsius):\n    """Converts.\n\n    >>> fahrenheit(35)\n    95.0\n    """\n    return celsius * 9 / 5\n',
  },
  fix: [replace('heat.py', '/ 5', '/ 5 + 32')],
};

export const pages: Subject = {
  name: 'pages',
  language: 'Go',
  checks: [testCheck('go test -v ./...')],
  files: {
    'go.mod': 'module example.com/pages\n\ngo 1.21\n',
    'pages.go': 'package pages\n\nfunc Count(items, size int) int {\n\treturn items / size\n}\n',
    'pages_test.go': `package pages

import "testing"

func TestFull(t *testing.T) {
	if got := Count(40, 20); got != 2 {
		t.Fatalf("got %d", got)
	}
}

func TestPartial(t *testing.T) {
	if got := Count(457, 25); got != 19 {
		t.Fatalf("got %d", got)
	}
}
`,
  },
  fix: [replace('pages.go', 'items / size', '(items + size - 1) / size')],
};

const cargo = { language: 'Rust' as const, checks: [testCheck('cargo test --offline')] };
const crate = {
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': '[package]\nname = "subject"\nversion = "0.1.0"\nedition = "2021"\n',
};

export const triangle: Subject = {
  ...cargo,
  name: 'triangle',
  files: {
    ...crate,
    'src/lib.rs': `pub fn triangle(n: u64) -> u64 {
    (1..n).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn none() {
        assert_eq!(triangle(0), 0);
    }

    #[test]
    fn some() {
        assert_eq!(triangle(36), 666);
    }
}
`,
  },
  fix: [replace('src/lib.rs', '1..n', '1..=n')],
};

export const initials: Subject = {
  ...cargo,
  name: 'initials',
  files: {
    ...crate,
    'src/lib.rs': 'pub fn initials(name: &str) -> String {\n    name.chars().take(1).collect()\n}\n',
    'tests/initials.rs': `use subject::initials;

#[test]
fn one_word() {
    assert_eq!(initials("Jupiter"), "J");
}

#[test]
fn three_words() {
    assert_eq!(initials("Great Red Spot"), "GRS");
}
`,
  },
  fix: [replace('src/lib.rs', 'name.chars().take(1)', "name.split(' ').filter_map(|word| word.chars().next())")],
};

export const warned: Subject = {
  name: 'warned',
  language: 'Rust',
  checks: [{ name: 'lint', kind: 'lint', command: 'cargo rustc --offline --lib -- -D warnings' }],
  files: { ...crate, 'src/lib.rs': 'pub fn save(text: &str) {\n    std::fs::write("saved", text);\n}\n' },
  fix: [replace('src/lib.rs', 'text);', 'text).expect("the file can be written");')],
};
