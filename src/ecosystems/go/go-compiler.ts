// The errors of Go's compiler and of go vet.
import { byLine } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';
import { LINT_ISSUE } from './golangci-lint';

export const COMPILE_ERROR = /^(?:vet: )?(\S.*?\.go):(\d+):(\d+): (.+)$/;

export const goCompiler: Tool = {
  name: 'go compiler',
  kindOf: byLine({ lint: /^go (?:-C \S+ )?vet /, build: /^go (?:-C \S+ )?build / }),
  wakesOn: /\.go:\d/,
  read: (found) => ({
    line(text) {
      const [, file, line, column, message] = (text.includes('.go:') && COMPILE_ERROR.exec(text)) || [];
      if (file && message && !LINT_ISSUE.test(text))
        found.diagnostic({ at: locationOf(file, line, column), message, stopsBuild: true });
    },
  }),
};
