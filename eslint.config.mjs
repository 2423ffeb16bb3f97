import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The rooms of src/, from the top down. A room imports only from those after it. */
const ROOMS = [
  'editor',
  'webview',
  'cli',
  'engine',
  'publish',
  'loop',
  'context',
  'model',
  'guard',
  'syntax',
  'checks',
  'backends',
  'history',
  'config',
  'workspace',
  'ecosystems',
  'shell',
  'patch',
  'events',
];
const BROWSER_SAFE = ['webview', 'events'];

function importRules(room, files = `src/${room}/**`, more = []) {
  const above = ROOMS.slice(0, ROOMS.indexOf(room));
  const closed = room === 'webview' ? ROOMS.filter((other) => !BROWSER_SAFE.includes(other)) : above;
  const patterns = [
    {
      regex: `^(\\.\\./)+(${['extension', ...closed].join('|')})(/|$)`,
      message: 'Imports run downwards: see CONTRIBUTING.md.',
    },
    ...more,
  ];
  if (room !== 'editor') patterns.push({ regex: '^vscode$', message: 'Only editor/ and extension.ts import vscode.' });
  if (BROWSER_SAFE.includes(room)) patterns.push({ regex: '^node:', message: `${room}/ imports nothing from Node.` });
  if (room === 'patch') patterns.push({ regex: '^node:(fs|child_process)', message: 'patch/ is pure.' });
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist/', 'test/fixtures/', '.vscode-test/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts'], ignores: ['src/**'], extends: [tseslint.configs.recommended] },
  {
    files: ['test/**', 'scripts/screenshots.ts'],
    languageOptions: { globals: { ...globals.mocha, ...globals.browser } },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      eqeqeq: 'error',
    },
  },
  ROOMS.map((room) => importRules(room)),
  importRules('ecosystems', 'src/ecosystems/*/*', [
    {
      regex: '^\\.\\.(/[\\w-]+)?$',
      allowTypeImports: true,
      message: 'The files beside the registry ask it, so an ecosystem imports only their types.',
    },
  ]),
);
