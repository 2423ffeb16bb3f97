import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { DRY_RUN } from '../shared/calls';
import { plainVersions } from '../shared/programs';
import { languages } from './language';

export const php: Ecosystem = {
  name: 'php',
  languages,
  paths: {
    testClasses: [/(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.php/],
    manifests: [/composer\.(?:json|lock)/],
  },
  tools: [{ name: 'php-cs-fixer', rewrites: [{ call: /^(?:php-cs-fixer fix|phpcbf) /, unless: DRY_RUN }] }],
  commands: {
    interpreters: [{ names: /^php$/, runsNoFile: options('-[cel]'), takesValue: options('-r') }],
    codeFiles: /php/,
  },
  configs: { names: /phpunit\.xml(?:\.dist)?/ },
  dependencies: {
    installs: [[/^composer (?:install|require|remove|update)\b/, ['composer.json', 'composer.lock']]],
    declaredIn: /composer\.json/,
    lockFiles: { 'composer.lock': /"name": "(.+)",\s*"version": "(.+)"/g },
  },
  versions: plainVersions('php', /^phpunit$/),
};
