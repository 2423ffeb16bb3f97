// The errors of gcc, clang, their linkers and CMake.
import { valuesOf } from '../../shell/words';
import type { SeenDiagnostic } from '../findings';
import { byLine } from '../shared/calls';
import { Recent, clip, locationOf } from '../shared/text';
import type { Tool } from '../tool';

const SOURCE = String.raw`(\S.*?\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|in[cl]|[it]pp|tcc|mm?|cu))`;
const ERROR = new RegExp(String.raw`^${SOURCE}:(\d+):(\d+): (?:fatal )?error: (.+?)(?: \[([\w=,+.-]+)\])?$`);
/** An error in a template or a macro is reported in its header, and these lines say whose use of it is at fault. */
const CAUSE = /^\S.*:\d+:\d+: +required from /;
/** Quoted source, which is indented, and notes. */
const GOES_ON = /^(?:\s|\S.*:\d+:\d+: note: )/;
const UNDEFINED =
  /^(?:\S*ld\S*: )?(?:\S+\.[oa]\S*?:)?(\S.*?):(?:(\d+)|\(\S+\))(?::\(\S+\))?: ((?:undefined reference to|multiple definition of) [`'‘].+?['’])/;
const CMAKE_ERROR = /^CMake Error at (.+?):(\d+)(?: \((\w+)\))?:$/;
const MOST_CMAKE_LINES = 20;

export const compiler: Tool = {
  name: 'c compiler',
  kindOf: byLine({ lint: /^(?:(?:run-)?clang-tidy\S*|cppcheck|cpplint) / }),
  // They take each file's options from the build.
  needsBuild: ({ program, args }) => /tidy/.test(program) || args.some((word) => word.startsWith('--project')),
  wakesOn: /\d: (?:fatal )?error: |undefined reference to |multiple definition of /,
  read(found) {
    const causes = new Recent(3);
    /** An error in a header comes again for each file that includes it. */
    const seen = new Set<string>();
    let open: SeenDiagnostic | undefined;
    const isNew = (key: string): boolean => !seen.has(key) && !!seen.add(key);
    return {
      line(text) {
        const [, file, line, column, message, rule] = (text.includes('error: ') && ERROR.exec(text)) || [];
        if (file && message) {
          const detail = found.block().addAll([...causes.take(), text]);
          const at = locationOf(file, line, column);
          open = isNew(text) ? found.diagnostic({ at, message, rule, detail, stopsBuild: true }) : undefined;
          return;
        }
        if (open && GOES_ON.test(text)) return open.detail?.add(text);
        open = undefined;
        if (CAUSE.test(text)) causes.add(text);
        const [, user, place, missing] = (/(?:reference to|definition of) /.test(text) && UNDEFINED.exec(text)) || [];
        if (user && missing && isNew(missing))
          found.diagnostic({ at: locationOf(user, place), message: missing, stopsBuild: true });
      },
    };
  },
};

export const cmake: Tool = {
  name: 'cmake',
  kindOf: byLine({
    test: /^cmake --build (?:.* )?(?:--target|-t) (?:test(?:it)?|check|RUN_TESTS) /,
    build: /^ninja (?:-\S+ )*$|^cmake (?!(?:.* )?(?:--target|-t|-[EP]|--install|--workflow) )/,
  }),
  // Options that a script has gathered may turn on more of the code.
  extras: ({ args }) => [
    ...args.filter((word) => /^\$\{?\w*(?:OPT|ARG|FLAG)/i.test(word)),
    ...args.filter((word) => /^-DCMAKE_(?:C|CXX)_(?:STANDARD|COMPILER)=./.test(word)),
    // Such a project uses the installed package.
    ...valuesOf(args, /^-S$/).filter((source) => /(?:tests?|examples?)\//.test(source)),
  ],
  needsBuild: () => true,
  wakesOn: /^CMake Error at /,
  read(found) {
    let open: { diagnostic: SeenDiagnostic; lines: string[] } | undefined;
    return {
      line(text) {
        const [, file, line] = CMAKE_ERROR.exec(text) ?? [];
        if (file) {
          const diagnostic = found.diagnostic({ at: locationOf(file, line), message: text, stopsBuild: true });
          open = { diagnostic, lines: [] };
        } else if (/^\S/.test(text)) open = undefined;
        else if (open && text && open.lines.push(text) <= MOST_CMAKE_LINES)
          open.diagnostic.message = clip(open.lines.map((it) => it.trim()).join(' '), 1500);
      },
    };
  },
};
