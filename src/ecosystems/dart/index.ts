import type { Ecosystem } from '../ecosystem';

export const dart: Ecosystem = {
  name: 'dart',
  languages: [{ name: 'dart', extensions: ['dart'], comment: '//' }],
  paths: { tests: [/.*_(?:tests?|spec)\.dart/] },
  dependencies: { declaredIn: /pubspec\.yaml/ },
};
