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
  commands: { programs: /make/, recipesRunBy },
  noise: /^make(?:\[\d+\])?: (?:\*\*\* \[|Leaving)/,
};
