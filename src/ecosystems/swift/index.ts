import type { Ecosystem } from '../ecosystem';

export const swift: Ecosystem = {
  name: 'swift',
  languages: [{ name: 'swift', extensions: ['swift'], comment: '//' }],
  paths: { testClasses: [/(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.swift/] },
  dependencies: { declaredIn: /Package\.swift/ },
};
