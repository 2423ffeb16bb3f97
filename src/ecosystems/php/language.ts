import type { Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { imports, mentions } from './imports';

const DECLARES = /^(?:<\?php$|(?:namespace|use) [^;(]*;$)/;

export const languages: Language[] = [
  {
    name: 'php',
    extensions: ['php'],
    grammar: {
      name: 'php',
      opener: '<?',
      comments: ['comment'],
      strings: words('string encapsed_string heredoc nowdoc'),
      bodies: words('compound_statement declaration_list enum_declaration_list switch_block array_creation_expression'),
      decorators: ['attribute_list'],
      wrappers: words('expression_statement const_declaration property_declaration'),
      containers: words(
        'class_declaration interface_declaration trait_declaration enum_declaration namespace_definition',
      ),
      functions: words('function_definition method_declaration anonymous_function arrow_function'),
      values: words('assignment_expression const_element property_element enum_case'),
      mentions,
    },
    comment: '//',
    spacingCounts: true,
    tests: {
      inTestFile: /^(?:public )?function test|^(?:it|test|describe)\( ?"/,
      decorator: /#\[(?:[\w\\]+\\)?Test\]/,
    },
    exposure: (blocks) => blocks.map(({ code }) => (DECLARES.test(code) ? 'whole' : 'signature')),
    imports,
    guard,
  },
];
