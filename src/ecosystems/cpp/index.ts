import type { Ecosystem } from '../ecosystem';
import { clangFormat } from './clang-format';
import { cmake, compiler } from './compilers';
import { ctest } from './ctest';
import { LISTS, detect, holds } from './detect';
import { googleTest } from './googletest';
import { languages } from './language';
import { MESON_BUILD, meson, mesonTests } from './meson';
import { clearBuilds } from './stale';
import { starts } from './test-programs';

const SOURCE = String.raw`\.(?:[ch](?:pp|xx)?|cc|hh)`;

export const cpp: Ecosystem = {
  name: 'cpp',
  languages,
  markers: [LISTS, MESON_BUILD],
  async detect(folder, hints) {
    const found = await detect(folder, hints);
    return found.some(({ kind }) => kind === 'test') ? found : [...(await mesonTests(folder)), ...found];
  },
  holds,
  starts,
  paths: {
    tests: [new RegExp(String.raw`(?:(?:unit_?)?tests?(?:[-_].*)?|.*[-_.](?:(?:unit)?tests?|spec))${SOURCE}`)],
    testClasses: [new RegExp(String.raw`(?:Test[A-Z]\w*|\w*Tests?)${SOURCE}`)],
    manifests: [/cmakelists\.txt|vcpkg(?:-configuration)?\.json|conanfile\.(?:txt|py)|conan\.lock|meson\.build/],
    config: [
      /.*\.cmake(?:\.in)?|cmake(?:user)?presets\.json|meson(?:_options\.txt|\.options)|makefile\.am|configure\.ac/,
      /[._]clang-(?:format|tidy)(?:-ignore)?|cpplint\.cfg/,
    ],
  },
  tools: [ctest, googleTest, compiler, cmake, meson, clangFormat],
  commands: { programs: /cmake|ctest|meson/ },
  dependencies: {
    declaredIn: /CMakeLists\.txt|CMakePresets\.json|vcpkg\.json|conanfile\.(?:txt|py)/,
    complaints: [
      [/No CMAKE_\w+_COMPILER could be found/, 'CMake found no compiler. Install one, or name it in CC or CXX'],
      [
        /Could NOT find \w+|Could not find a package configuration file/,
        'CMake cannot find a library that the project needs. Install it, or add its folder to CMAKE_PREFIX_PATH',
      ],
      [
        /does not contain a CMakeLists\.txt file/,
        'A folder that the build needs is empty. If it is a submodule, run `git submodule update --init --recursive`',
      ],
      [
        /ERROR: Automatic wrap-based subproject downloading is disabled/,
        'The build needs a subproject that has not been fetched. Run `meson subprojects download`',
      ],
      [/CMake [\d.]+ or higher is required/, 'The project needs a newer CMake. Install one'],
    ],
  },
  stack: {
    frames: [
      // A sanitizer's frame; then an assertion, which may follow the program's name.
      new RegExp(String.raw`^\s*#\d+ 0x\w+ in .* (\S+${SOURCE}):(\d+)(?::(\d+))?$`),
      new RegExp(String.raw`: (\S+${SOURCE}):(\d+): .*Assertion `),
      new RegExp(String.raw`^(?:[\w.-]+: )?(\S.*?${SOURCE})[:(](\d+)[:)]`),
    ],
  },
  builds: { sources: /\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|in[cl]|[it]pp|tcc|def|mm?|cu|s|asm)$/i, clear: clearBuilds },
  noise:
    /^(?:\[(?: *\d+%|\d+\/\d+)\] (?:Building|Linking|Built target) |gmake(?:\[\d+\])?: \*\*\* \[|-- (?:Detecting|Performing Test|Looking for|Check (?:for|size)|Configuring done|Generating done|Build files have|The \w+ compiler identification)| +Start +\d+: | *\d+\/\d+ Test +#\d+: .* Passed +[\d.]+ sec$|Internal ctest changing|Errors while running CTest)/,
};
