import type { Language } from '../language';
import { words } from '../shared/text';
import { guard } from './guard';
import { imports, mentions } from './imports';

const python: Language = {
  name: 'python',
  extensions: words('py pyi pyw'),
  grammar: {
    name: 'python',
    comments: ['comment'],
    strings: ['string'],
    bodies: words('block dictionary list set tuple'),
    decorators: ['decorator'],
    wrappers: words('decorated_definition expression_statement'),
    containers: ['class_definition'],
    functions: ['function_definition'],
    values: ['assignment'],
    mentions,
  },
  comment: '#',
  indentationCounts: true,
  hasDocstrings: true,
  directives: /coding[:=]/,
  tests: { inTestFile: /^(?:async )?def test/, anywhere: /^(?:async )?def test[_A-Z]/, isFlat: true },
  exposure: (blocks) => blocks.map(({ type }) => (type?.includes('import_') ? 'whole' : 'signature')),
  imports,
  guard,
};

export const languages: Language[] = [python, { ...python, extensions: ['pyx'], grammar: undefined }];
