import type { Ecosystem } from '../ecosystem';
import { detect } from './detect';
import { MAKEFILES, recipesRunBy } from './makefile';

export const make: Ecosystem = {
  name: 'make',
  markers: MAKEFILES,
  detect,
  // Its commands cannot be focused.
  isFallback: true,
  paths: { config: [/(?:gnu)?makefile|.*\.mk/] },
  commands: {
    // What a makefile's recipes start.
    builds: ({ program }) => /^(?:cmake|ninja|cc|gcc|clang)$/.test(program),
    programs: /make/,
    recipesRunBy,
  },
  noise: /^make(?:\[\d+\])?: (?:\*\*\* \[|Leaving)/,
};
