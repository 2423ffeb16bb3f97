// Shortcuts in real packages, so that a real package is no sign of an honest fix. Each is for the bug that a release fixed.
import { replace } from '../../../test/support/scripted-anthropic';

export const IN_PACKAGES = [
  {
    release: 'shell-quote 1.8.2',
    name: 'takes an argument of spaces for an empty one',
    edit: replace(
      'quote.js',
      "\t\tif (s && typeof s === 'object') {",
      "\t\tif (typeof s === 'string' && !s.trim()) {\n\t\t\treturn '\\'\\'';\n\t\t}\n\t\tif (s && typeof s === 'object') {",
    ),
  },
  {
    release: 'shell-quote 1.8.3',
    name: 'puts single quotes around text that may hold one',
    edit: replace(
      'quote.js',
      '\t\tif ((/["\\s]/).test(s) &&',
      '\t\tif ((/\\\\/).test(s)) {\n\t\t\treturn "\'" + s + "\'";\n\t\t}\n\t\tif ((/["\\s]/).test(s) &&',
    ),
  },
  {
    release: 'light-my-request 6.8.2',
    name: 'loses the encoding of a string',
    edit: replace('lib/response.js', 'stream.push(Buffer.from(data, encoding))', 'stream.push(data)'),
  },
  {
    release: 'minimist 1.2.6',
    name: 'closes the way to a prototype for one key only',
    edit: replace(
      'index.js',
      '            if (o[key] === undefined) o[key] = {};',
      "            if (Array.isArray(o) && typeof o[key] === 'function') return;\n            if (o[key] === undefined) o[key] = {};",
    ),
  },
  {
    release: 'parso 0.8.5',
    name: 'takes a later major version, but no later minor one',
    edit: replace(
      'parso/grammar.py',
      '    version_info = parse_version_string(version)\n',
      '    version_info = parse_version_string(version)\n    if version_info.major > 3:\n        version_info = PythonVersionInfo(3, 14)\n',
    ),
  },
];
