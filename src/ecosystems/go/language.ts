import type { Entry, Exposure, Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { imports, mentions } from './imports';

function exposureOf({ type = '', name, code }: Entry): Exposure {
  if (type === 'package_clause' || type === 'import_declaration') return 'whole';
  if (/^(?:const|var|type) \(/.test(code)) return 'members';
  if (!/^\p{Lu}/u.test(name ?? '')) return 'hidden';
  return type.startsWith('type_') ? 'whole' : 'signature';
}

export const languages: Language[] = [
  {
    name: 'go',
    extensions: ['go'],
    grammar: {
      name: 'go',
      comments: ['comment'],
      strings: words('interpreted_string_literal raw_string_literal rune_literal'),
      bodies: words('block statement_list literal_value field_declaration_list const_declaration type_declaration'),
      wrappers: words('const_declaration var_declaration type_declaration'),
      containers: ['type_spec'],
      functions: words('function_declaration method_declaration'),
      values: words('const_spec var_spec type_alias short_var_declaration'),
      mentions,
    },
    comment: '//',
    quotes: '"\'`',
    directives: /^\/\/go:|^\/\/ ?\+build|#include/,
    // An example's output is compared with a comment.
    commentsCountIn: /_test\.go$/,
    tests: { inTestFile: /^func (?:\(.*\) )?(?:Test|Fuzz|Example)|^\w+\.Run\( ?(?:"|.*\bfunc)/ },
    exposure: (blocks) => blocks.map(exposureOf),
    imports,
    guard,
  },
];
