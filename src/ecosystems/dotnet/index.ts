import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { languages } from './language';

export const dotnet: Ecosystem = {
  name: 'dotnet',
  languages,
  paths: { testClasses: [/(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.cs/] },
  tools: [
    {
      name: 'dotnet format',
      rewrites: [
        { call: /^dotnet format /, unless: options('--verify-no-changes --check'), add: ['--verify-no-changes'] },
      ],
    },
  ],
  commands: { programs: /dotnet/ },
  dependencies: { declaredIn: /[^/]+\.[cf]sproj|Directory\.Packages\.props|global\.json/ },
};
