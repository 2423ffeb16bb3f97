import { valuesOf } from '../../shell/words';
import type { SeenDiagnostic } from '../findings';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const ERROR = /^(\S.*?)(?:\((\d+),(\d+)\):|:(\d+):(\d+) -) error (TS\d+): (.*)$/;
const LONGEST_MESSAGE = 1500;

export const tsc: Tool = {
  name: 'tsc',
  kindOf({ program, args }) {
    if (!/^(?:tsc|tsgo|vue-tsc)$/.test(program)) return undefined;
    // Without the option it writes files, unless its config says otherwise.
    return args.some((word) => /^--noEmit(?:=true)?$/i.test(word)) ? 'typecheck' : 'build';
  },
  async impliedOptions({ args, folder }) {
    const [given = '.'] = valuesOf(args, /^(?:-p|--project)$/);
    const settings = await folder.text(given.endsWith('.json') ? given : `${given}/tsconfig.json`);
    const isPlain = args.every((word) => word === given || /^(?:-p|--project(?:=.*)?|--pretty)$/.test(word));
    return isPlain && /^\s*"noEmit": *true/m.test(settings) ? ['--noEmit'] : [];
  },
  wakesOn: / error TS/,
  read(found) {
    let open: SeenDiagnostic | undefined;
    return {
      line(text) {
        if (open && text.startsWith('  ')) {
          if (open.message.length < LONGEST_MESSAGE) open.message += `\n${text}`;
          return;
        }
        const match = text.includes(' error TS') ? ERROR.exec(text) : null;
        const at = match && locationOf(match[1] ?? '', match[2] ?? match[4], match[3] ?? match[5]);
        open = at ? found.diagnostic({ at, rule: match[6], message: match[7] ?? '', stopsBuild: true }) : undefined;
      },
    };
  },
};
