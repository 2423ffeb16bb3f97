import { options } from '../../shell/words';
import type { SeenDiagnostic } from '../findings';
import { byLine } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const phpstan: Tool = {
  name: 'phpstan',
  async usualArguments(folder) {
    const settings = await folder.text('phpstan.neon', 'phpstan.neon.dist', 'phpstan.dist.neon');
    const paths = /^(\s{1,4})paths:(.*(?:\n\s*- .*)*)/m.exec(settings)?.[2]?.replace(/%\w+%\/?/g, '');
    return { options: [], targets: paths?.match(/[\w.][\w./-]*/g) ?? [] };
  },
  kindOf: byLine({ typecheck: /^phpstan(?:\.phar)? (?!clear-result-cache|diagnose|dump-parameters)/ }),
  wakesOn: /^ +:?Line {2,}\S/,
  read(found) {
    let file: string | undefined;
    let open: SeenDiagnostic | undefined;
    return {
      line(text) {
        const heading = /^ +:?Line {2,}(.+?)(?: \(in context of .*)?$/.exec(text)?.[1];
        const [, line, message] = /^ {1,3}:?(\d+) {2,}(\S.*)$/.exec(text) ?? [];
        const more = /^ {6,}(\S.*)$/.exec(text)?.[1];
        if (heading || !text) [file, open] = [heading, undefined];
        else if (file && message) open = found.diagnostic({ at: locationOf(file, line), message });
        // A long message is wrapped. Its identifier, tips and links follow, each after a symbol.
        else if (open && more && !/^(?:🪪|💡|✏|at \S+:\d+$)/u.test(more)) open.message += ` ${more}`;
        else {
          if (open && more?.startsWith('🪪')) open.rule = /[\w.]+/.exec(more)?.[0];
          open = undefined;
        }
      },
    };
  },
  rewrites: [{ call: /^phpstan(?:\.phar)? /, when: options('-b --generate-baseline*') }],
};

const phpcs: Tool = {
  name: 'phpcs',
  kindOf: byLine({ lint: /^phpcs(?:\.phar)? / }),
  wakesOn: /^FILE: /,
  read(found) {
    let file: string | undefined;
    let open: SeenDiagnostic | undefined;
    return {
      line(text) {
        // A long path is cut from the left.
        file = /^FILE: (?:\.\.\.[^/]*\/)?(.+)/.exec(text)?.[1] ?? file;
        const [, line, words] = /^ *(\d*) \| (?:ERROR|WARNING)? *\| (?:\[[x ]\] )? *(.+)$/.exec(text) ?? [];
        if (!file || !words) return;
        const rule = /^\((\w+(?:\.\w+){3})\)$/.exec(words)?.[1];
        if (line) open = found.diagnostic({ at: locationOf(file, line), message: words });
        else if (open) Object.assign(open, rule ? { rule } : { message: `${open.message} ${words}` });
      },
    };
  },
  fix: (command) => (command.runs(/^phpcs$/) ? command.line.replace(/\bphpcs(?= |$)/, 'phpcbf') : undefined),
  rewrites: [{ call: /^phpcbf / }],
};

const phpCsFixer: Tool = {
  name: 'php-cs-fixer',
  kindOf: byLine({ lint: /^php-cs-fixer(?:\.phar)? (?:fix|check) / }),
  wakesOn: /^ +\d+\) \S+\.php\b/,
  read: (found) => ({
    line(text) {
      const file = /^ +\d+\) (\S+\.php)(?: \(.*\))?$/.exec(text)?.[1];
      if (file)
        found.diagnostic({ at: { file }, rule: 'format', message: 'The file is not formatted.', isGuess: true });
    },
  }),
  fix: (command) =>
    command.runs(/^php-cs-fixer$/)
      ? command.without(/^--(?:dry-run|diff)$/).replace(/ check(?= |$)/, ' fix')
      : undefined,
  // To this tool `--diff` only adds to what is printed.
  rewrites: [{ call: /^php-cs-fixer(?:\.phar)? fix /, unless: options('--dry-run'), add: ['--dry-run'] }],
};

export const checkers: Tool[] = [
  phpstan,
  phpcs,
  phpCsFixer,
  {
    name: 'pint',
    kindOf: byLine({ lint: /^pint / }),
    fix: (command) => (command.runs(/^pint$/) ? command.without(/^--(?:test|bail)$/) : undefined),
    rewrites: [{ call: /^pint /, unless: options('--test --bail'), drop: options('--repair'), add: ['--test'] }],
  },
  {
    name: 'psalm',
    kindOf: byLine({ typecheck: /^psalm(?:\.phar)? / }),
    rewrites: [
      { call: /^psalm(?:\.phar)? /, when: options('--alter --(set|update)-baseline*'), unless: options('--dry-run') },
      { call: /^psalter /, unless: options('--dry-run') },
    ],
  },
  {
    name: 'rector',
    kindOf: byLine({ lint: /^rector / }),
    rewrites: [{ call: /^rector /, unless: options('-n --dry-run'), add: ['--dry-run'] }],
  },
  { name: 'parallel-lint', kindOf: byLine({ lint: /^(?:parallel-lint|phplint|phpmd|ecs) / }) },
  { name: 'codeception', kindOf: byLine({ test: /^(?:codecept run|phpspec run|behat|tester) / }) },
];
