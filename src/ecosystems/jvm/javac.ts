// Java and Kotlin compile errors, bare or as Maven and Gradle pass them on.
import type { SeenDiagnostic } from '../findings';
import { byLine } from '../shared/calls';
import { MOST_FAILURES, locationOf } from '../shared/text';
import type { Tool } from '../tool';

const ERRORS = [
  /^\[ERROR\] (.+\.(?:java|kt)): ?[[(](\d+), ?(\d+)[\])] (.+)$/,
  /^(\S.*\.java):(\d+):() error: (.+)$/,
  /^e: (.+\.kts?):(\d+):(\d+) (.+)$/,
];
const PARTICULARS = /^ +((?:symbol|required|found|reason): .+)$/;

export const javac: Tool = {
  name: 'javac',
  kindOf: byLine({ build: /^(?:javac|kotlinc) / }),
  wakesOn: /\.(?:java|kts?):/,
  read(found) {
    let open: SeenDiagnostic | undefined;
    /** Maven prints each error twice. */
    const reported = new Set<string>();
    return {
      line(text) {
        if (open && text.startsWith(' ')) {
          const particular = PARTICULARS.exec(text)?.[1];
          if (particular) open.message += `\n${particular.replace(/ +/g, ' ')}`;
          return;
        }
        open = undefined;
        if (!/\.(?:java|kts?):/.test(text) || reported.has(text)) return;
        const [, file, line, column, message] = ERRORS.map((it) => it.exec(text)).find(Boolean) ?? [];
        if (!file || !message) return;
        if (reported.size < MOST_FAILURES) reported.add(text);
        open = found.diagnostic({ at: locationOf(file, line, column), message, stopsBuild: true });
      },
    };
  },
};
