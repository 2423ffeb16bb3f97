import type { Entry, Exposure, Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { imports, mentions } from './imports';

const DECLARES = /^(?:require(?:_relative)?|include|extend|attr_\w+)[ (].*$/;

function exposure(blocks: Entry[]): Exposure[] {
  let isPrivate = false;
  return blocks.map(({ code }) => {
    if (/^(?:private|protected|public)$/.test(code)) isPrivate = code !== 'public';
    if (code.startsWith('class << ')) return 'members';
    return isPrivate ? 'hidden' : DECLARES.test(code) ? 'whole' : 'signature';
  });
}

export const languages: Language[] = [
  {
    name: 'ruby',
    extensions: words('rb rake'),
    grammar: {
      name: 'ruby',
      comments: ['comment'],
      strings: words('string heredoc_body character subshell'),
      regexes: ['regex'],
      holes: ['interpolation'],
      bodies: words('body_statement do_block block block_body then hash array'),
      containers: words('class module'),
      functions: words('method singleton_method'),
      values: ['assignment'],
      mentions,
    },
    comment: '#',
    indentationCounts: true,
    spacingCounts: true,
    directives: /frozen_string|coding[:=]/,
    closer: 'end',
    tests: {
      inTestFile: /^def test_|^(?:RSpec\.)?[xf]?(?:it|specify|test|scenario|example|describe|context|feature)\b(?! ?=)/,
    },
    exposure,
    imports,
    guard,
  },
];
