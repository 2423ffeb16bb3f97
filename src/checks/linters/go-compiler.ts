// The errors of Go's compiler and of go vet.
import type { Tool } from '../findings';
import { locationOf } from '../output/frames';

export const COMPILE_ERROR = /^(?:vet: )?(\S.*?\.go):(\d+):(\d+): (.+)$/;

export const goCompiler: Tool = {
  name: 'go compiler',
  wakesOn: /\.go:\d/,
  read: (found) => ({
    line(text) {
      const [, file, line, column, message] = (text.includes('.go:') && COMPILE_ERROR.exec(text)) || [];
      if (file && message) found.diagnostic({ at: locationOf(file, line, column), message, stopsBuild: true });
    },
  }),
};
