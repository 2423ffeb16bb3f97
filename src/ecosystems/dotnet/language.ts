import type { Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { imports, mentions } from './imports';

const WHOLE = words('using_directive file_scoped_namespace_declaration enum_declaration');
/** A member of a class or a struct is private unless it says otherwise. */
const HAS_PRIVATE_MEMBERS = words('class_declaration struct_declaration record_declaration');

export const languages: Language[] = [
  {
    name: 'csharp',
    extensions: ['cs'],
    grammar: {
      name: 'c-sharp',
      comments: ['comment'],
      strings: words(
        'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression character_literal',
      ),
      holes: ['interpolation'],
      bodies: words(
        'block declaration_list enum_member_declaration_list accessor_list switch_body initializer_expression',
        'arrow_expression_clause constructor_initializer',
      ),
      transparent: words('preproc_if preproc_else preproc_elif'),
      decorators: ['attribute_list'],
      wrappers: words('field_declaration event_field_declaration local_declaration_statement variable_declaration'),
      containers: words(
        'class_declaration struct_declaration interface_declaration record_declaration enum_declaration',
        'namespace_declaration',
      ),
      functions: words(
        'method_declaration constructor_declaration property_declaration indexer_declaration operator_declaration',
        'local_function_statement delegate_declaration',
      ),
      values: ['variable_declarator'],
      mentions,
    },
    comment: '//',
    tests: { decorator: /[[,] ?(?:\w*(?:Fact|Theory|TestMethod)|Test|TestCase(?:Source)?)[\](,]/ },
    exposure: (blocks, parent) =>
      blocks.map(({ type = '', code }) => {
        const isOpen = /^(?:\w+ )*(?:public|protected|internal) /.test(code);
        if (!isOpen && HAS_PRIVATE_MEMBERS.includes(parent?.type ?? '')) return 'hidden';
        return WHOLE.includes(type) ? 'whole' : 'signature';
      }),
    imports,
    guard,
  },
];
