import type { Entry, Exposure, Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { imports, mentions } from './imports';

const TYPES = words('struct_item enum_item union_item type_item');

function exposureOf({ type = '', kind, code }: Entry, parent?: Entry): Exposure {
  // Tests inside a source file are the test writer's to extend.
  if (kind === 'test' || type === 'use_declaration' || (type === 'mod_item' && code.endsWith(';'))) return 'whole';
  const isOfTrait = kind === 'function' && /^[^{]*(?:\btrait\b| for )/.test(parent?.code ?? '');
  if (!isOfTrait && !/^(?:pub|impl)\b/.test(code)) return 'hidden';
  return TYPES.includes(type) ? 'whole' : 'signature';
}

export const languages: Language[] = [
  {
    name: 'rust',
    extensions: ['rs'],
    grammar: {
      name: 'rust',
      comments: words('line_comment block_comment'),
      strings: words('string_literal raw_string_literal char_literal'),
      bodies: words('block declaration_list field_declaration_list enum_variant_list match_block array_expression'),
      decorators: ['attribute_item'],
      containers: words('impl_item trait_item mod_item struct_item enum_item union_item'),
      functions: words('function_item function_signature_item macro_definition'),
      values: words('const_item static_item type_item let_declaration'),
      mentions,
    },
    comment: '//',
    // A lifetime has one quote.
    quotes: '"',
    tests: { decorator: /#\[(?:\w+::)?(?:rs)?test\b|#\[cfg\(test/ },
    exposure: (blocks, parent) => blocks.map((block) => exposureOf(block, parent)),
    imports,
    guard,
  },
];
