import type { Ecosystem } from '../ecosystem';

export const swift: Ecosystem = {
  name: 'swift',
  paths: { testClasses: [/(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.swift/] },
  dependencies: { declaredIn: /Package\.swift/ },
};
