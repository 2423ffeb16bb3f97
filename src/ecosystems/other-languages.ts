// Languages that have no ecosystem and no grammar. They are read by their indentation.
import type { Language } from './language';
import { words } from './shared/text';

const SCRIPT = { comment: '#', indentationCounts: true, spacingCounts: true, guard: { isScript: true } };
const UNCERTAIN = { spacingCounts: true, commentsCountIn: /./ };

export const OTHER_LANGUAGES: Language[] = [
  ...['m mm', 'zig', 'sol'].map((name) => ({ name, extensions: words(name), comment: '//' })),
  { ...SCRIPT, name: 'shell', extensions: words('sh bash zsh') },
  ...['pl pm', 'r', 'jl', 'ps1'].map((name) => ({ ...SCRIPT, name, extensions: words(name) })),
  ...['lua', 'sql', 'hs'].map((name) => ({ ...SCRIPT, ...UNCERTAIN, name, extensions: [name], comment: '--' })),
  ...['ml', 'clj', 'erl'].map((name) => ({ ...UNCERTAIN, name, extensions: [name], quotes: '"' })),
  { ...SCRIPT, name: 'settings', extensions: words('yml yaml toml ini cfg'), isData: true },
  { ...UNCERTAIN, name: 'json', extensions: words('json jsonc'), comment: '//', isData: true },
];
