import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { plainVersions } from '../shared/programs';
import { checkers } from './checkers';
import { readManifest, scriptCalledBy, scriptCommand, scriptsRunBy } from './composer';
import { dependencies } from './dependencies';
import { MARKERS, detect, holds, launch } from './detect';
import { languages } from './language';
import { pest } from './pest';
import { phpunit } from './phpunit';

export const php: Ecosystem = {
  name: 'php',
  languages,
  markers: MARKERS,
  detect,
  holds,
  launch,
  scriptCheck: async (name, folder) =>
    (await readManifest(folder)).scripts.has(name) ? scriptCommand(name) : undefined,
  paths: {
    tests: [/.*\.phpt/],
    testClasses: [/(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.php/],
    manifests: [/composer\.(?:json|lock)/],
    config: [
      /\.?(?:phpunit|phpcs|psalm|phpmd)(?:[-.][\w.-]*)?\.(?:xml|dist)|phpstan.*\.(?:neon|dist)|phpstan-.*\.php/,
      /\.php[-_]cs(?:-fixer)?(?:\.dist)?(?:\.php)?|pint\.json|(?:rector|ecs)\.php|(?:codeception|behat|phpspec)\.[\w.]*yml/,
    ],
    outputFolders: [/\.phpunit\.cache/],
  },
  tools: [phpunit, pest, ...checkers],
  commands: {
    programs: /composer|php|vendor\/bin\/[\w-]+/,
    launchers: /php|-d|zend\.assertions=1/,
    interpreters: [{ names: /^php$/, runsNoFile: options('-[lr]'), takesValue: options('-[cd]') }],
    codeFiles: /php/,
    scriptsRunBy,
    scriptCalledBy,
    dropsDashes: /^composer$/,
    subcommands: /composer (?:run|run-script|exec)/,
    onlyLook: /composer (?:show|why)/,
  },
  configs: { names: /phpunit(?:\.dist)?\.xml(?:\.dist)?/ },
  dependencies,
  versions: plainVersions('php', /^(?:phpunit|pest|composer)$/),
  stack: {
    frames: [
      /^#\d+ (.+\.php)\((\d+)\): /,
      /^(?:PHP )?(?:Fatal|Parse) error: .* in (.+\.php)(?::| on line )(\d+)$/,
      /^\s+(?:at|\d+) +(\S+\.php):(\d+)$/,
    ],
    foreign: /^(?:#\d+ )?\S*[\\/](?:vendor|share\/php)[\\/]\S+(?:\(\d+\): |:\d+$)/,
  },
  noise: /^Script .+ handling the \S+ event returned with error code|^[.FESIRWDN]+ +\d+ \/ \d+ \( *\d+%\)$/,
};
