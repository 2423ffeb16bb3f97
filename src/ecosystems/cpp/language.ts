import type { Entry, Exposure, Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { HEADERS, imports, mentions, SOURCES } from './imports';

const WHOLE = words('preproc_include using_declaration alias_declaration enum_specifier');

function exposure(blocks: Entry[], parent?: Entry): Exposure[] {
  let isPrivate = parent?.type === 'class_specifier';
  return blocks.map(({ type = '', code }) => {
    if (type === 'access_specifier') isPrivate = code === 'private';
    if (isPrivate || (!parent && code.startsWith('static '))) return 'hidden';
    return WHOLE.includes(type) ? 'whole' : 'signature';
  });
}

export const languages: Language[] = [
  {
    name: 'cpp',
    extensions: [...SOURCES, ...HEADERS],
    grammar: {
      name: 'cpp',
      comments: ['comment'],
      strings: words('string_literal raw_string_literal char_literal'),
      bodies: words(
        'compound_statement declaration_list field_declaration_list enumerator_list initializer_list',
        'field_initializer_list',
      ),
      transparent: words('preproc_if preproc_ifdef preproc_else preproc_elif linkage_specification'),
      wrappers: words('template_declaration declaration field_declaration type_definition'),
      containers: words('class_specifier struct_specifier union_specifier enum_specifier namespace_definition'),
      functions: words('function_definition function_declarator'),
      values: words('init_declarator field_declaration preproc_def preproc_function_def'),
      mentions,
    },
    comment: '//',
    tests: {
      anywhere:
        /^(?:TEST(?:_[FP])?|TYPED_TEST)\( ?\w+, ?(?<name>\w+)|^BOOST_\w+_TEST_CASE\(|^(?:TEST_CASE\w*|SCENARIO)\(/,
      inTestFile: /^(?:SECTION|SUBCASE)\(/,
    },
    exposure,
    imports,
    guard,
  },
];
