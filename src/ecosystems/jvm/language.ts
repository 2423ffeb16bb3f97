import type { Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { imports, mentions } from './imports';

const common = {
  name: 'jvm',
  comment: '//',
  tests: {
    inTestFile: /^(?:test|it|should|describe|context)\(" *\) \{|^" +\{$|^public void test/,
    decorator: /@\w*Test\b/,
  },
  imports,
};

export const languages: Language[] = [
  {
    ...common,
    extensions: ['java'],
    grammar: {
      name: 'java',
      comments: words('line_comment block_comment'),
      strings: words('string_literal character_literal'),
      bodies: words(
        'block class_body interface_body enum_body constructor_body annotation_type_body switch_block array_initializer',
      ),
      transparent: ['enum_body_declarations'],
      decorators: words('annotation marker_annotation'),
      wrappers: words('field_declaration constant_declaration local_variable_declaration'),
      containers: words(
        'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration',
      ),
      functions: words('method_declaration constructor_declaration compact_constructor_declaration enum_constant'),
      values: ['variable_declarator'],
      mentions,
    },
    exposure: (blocks) => blocks.map(({ type = '' }) => (/^(?:import|package)_/.test(type) ? 'whole' : 'signature')),
    guard,
  },
  {
    ...common,
    extensions: words('kt kts'),
    exposure: (blocks) => blocks.map(({ code }) => (/^(?:import|package) .*$/.test(code) ? 'whole' : 'signature')),
    guard,
  },
  // Their own test frameworks are not known here.
  { ...common, extensions: words('scala groovy gradle'), guard: { ...guard, tests: undefined } },
];
