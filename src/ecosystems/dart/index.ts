import type { Ecosystem } from '../ecosystem';

export const dart: Ecosystem = {
  name: 'dart',
  paths: { tests: [/.*_(?:tests?|spec)\.dart/] },
  dependencies: { declaredIn: /pubspec\.yaml/ },
};
