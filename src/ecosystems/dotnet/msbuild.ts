// Errors in MSBuild's form, which the compilers of C#, F# and Visual C++, NuGet and `dotnet format` all print.
import { options } from '../../shell/words';
import type { SeenDiagnostic } from '../findings';
import { byLine } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

/** tsc has the same form, and a reader of its own. */
const ERROR =
  /^\s*(?:\d+>)?(\S.*?)(?:\((\d+)(?:,(\d+))?[,\d]*\))? ?: (?:fatal )?error ((?!TS\d)[A-Z][A-Za-z]*\d+|(?!TESTERROR)[A-Z]{4,}): (.+?)(?: \[[^\]]+proj(?:::[^\]]*)?\]| \[[^\]]+\.slnx?\])?$/;

export const msbuild: Tool = {
  name: 'msbuild',
  kindOf: byLine({ build: /^dotnet (?:build|pack) / }),
  // The tests build only the projects and frameworks that they use.
  extras: ({ args }) => args.slice(0, 1),
  wakesOn: /: (?:fatal )?error (?!TS\d)[A-Z]\w+: /,
  read(found) {
    /** Each comes once for every target framework, and again in the summary. */
    const seen = new Set<string>();
    let last: SeenDiagnostic | undefined;
    return {
      line(text) {
        const [, file, line, column, rule, message] = (text.includes('error ') && ERROR.exec(text)) || [];
        const key = [file, line, column, rule, message].join();
        if (!file || !message || seen.has(key)) return;
        seen.add(key);
        // NuGet repeats the heading before each indented line of one error.
        if (message.startsWith(' ') && last && last.rule === rule) last.message += `\n${message.trim()}`;
        else last = found.diagnostic({ at: locationOf(file, line, column), rule, message, stopsBuild: true });
      },
    };
  },
};

const ONLY_VERIFIES = options('--verify-no-changes --check');

export const dotnetFormat: Tool = {
  name: 'dotnet format',
  kindOf: byLine({ lint: /^dotnet (?:format (?:.* )?--(?:verify-no-changes|check)|csharpier (?:.* )?(?:--)?check) / }),
  fix: (command) =>
    command.runs(/^dotnet$/) && /\bdotnet format /.test(command.line) ? command.without(ONLY_VERIFIES) : undefined,
  rewrites: [
    { call: /^dotnet format /, unless: ONLY_VERIFIES, add: ['--verify-no-changes'] },
    { call: /^(?:dotnet )?(?:csharpier|fantomas) /, unless: options('check --check') },
  ],
};
