import type { Entry, Exposure, Grammar, Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { imports, mentions } from './imports';

const grammar: Grammar = {
  name: 'javascript',
  comments: words('comment hash_bang_line'),
  strings: words('string template_string'),
  regexes: ['regex'],
  holes: ['template_substitution'],
  bodies: words('statement_block class_body switch_body object array interface_body enum_body object_type'),
  decorators: ['decorator'],
  wrappers: words('export_statement expression_statement lexical_declaration variable_declaration ambient_declaration'),
  containers: words(
    'class class_declaration abstract_class_declaration',
    'interface_declaration enum_declaration internal_module module',
  ),
  functions: words(
    'function_declaration function_expression generator_function generator_function_declaration arrow_function',
    'method_definition function_signature abstract_method_signature',
  ),
  values: words(
    'variable_declarator assignment_expression pair field_definition public_field_definition type_alias_declaration',
  ),
  mentions,
};

const WHOLE = words(
  'import_statement interface_declaration type_alias_declaration enum_declaration shorthand_property_identifier',
);
const EXPORT = /^(?:export|module\.exports)/;
const REQUIRE = /^((const|let|var) [^=]+|(module\.)?exports[.\w]* *)= *require\(" *\)[.\w]*;?$/;
const EXPORTED_NAMES =
  /^export (type )?[{*]|^((module\.)?exports[.\w]* *= *|export default )([A-Za-z_$][\w$.]*|\{[\w$\s,:.]*\});?$/;
const EXPORTED_OBJECT = /^(module\.exports *=|export default|export const \w+ *=) *\{ *\n/;

function exposure(blocks: Entry[], parent?: Entry): Exposure[] {
  const exports = parent ? [] : blocks.filter(({ code }) => EXPORT.test(code));
  const exported = new Set(exports.flatMap(({ kind, code }) => (kind === 'statement' && code.match(/[\w$]+/g)) || []));
  return blocks.map(({ type = '', name = '', code }) => {
    if (type === 'import_statement' || REQUIRE.test(code) || EXPORTED_NAMES.test(code)) return 'whole';
    // A script exports nothing, and so hides nothing.
    if (exports.length && !EXPORT.test(code) && !exported.has(/^([\w$]+)\./.exec(code)?.[1] ?? name)) return 'hidden';
    return WHOLE.includes(type) ? 'whole' : EXPORTED_OBJECT.test(code) ? 'members' : 'signature';
  });
}

const common = {
  name: 'javascript',
  comment: '//',
  quotes: '"\'`',
  tests: {
    inTestFile:
      /^(?:await |return )?(?:[\w$]+\.)?(?:it|test|specify|describe|suite|context|tape?)(?:\.\w+)*\s*\(\s*(["[]|.*(=>|\bfunc))/,
    anywhere: /^(?:await )?(?:it|test|describe|suite)(?:\.\w+)*\s*\(\s*["[]/,
  },
  exposure,
  imports,
  guard,
};
const typescript = { ...grammar, name: 'typescript' };

export const languages: Language[] = [
  { ...common, extensions: words('js mjs cjs'), grammar },
  { ...common, extensions: ['jsx'], grammar, spacingCounts: true },
  { ...common, extensions: words('ts mts cts'), grammar: typescript },
  { ...common, extensions: ['tsx'], grammar: { ...grammar, name: 'tsx' }, spacingCounts: true },
  {
    ...common,
    extensions: words('vue svelte astro'),
    grammar: { ...typescript, embedded: /(?:<script\b[^>]{0,500}>|^---)([^]*?)(?:<\/script>|\n---|$)/ },
    spacingCounts: true,
  },
];
