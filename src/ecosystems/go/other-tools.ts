// Tools that are known by their calls, and whose output has no reader of its own.
import { options } from '../../shell/words';
import { DRY_RUN, byLine } from '../shared/calls';
import type { Tool } from '../tool';

export const otherTools: Tool[] = [
  {
    name: 'gofmt',
    kindOf: byLine({ lint: /^(?:gofmt|gofumpt|goimports)(?: -\w+)* -s?[ld] / }),
    neverFails: true,
    extras: ({ args }) => (args.some((word) => /^-s[ld]?$/.test(word)) ? ['-s'] : []),
    fixLine(line) {
      if (!/\bgofmt( -\w+)* -s?[ld]\b/.test(line)) return undefined;
      return / -s/.test(line) ? 'gofmt -s -w .' : 'go fmt ./...';
    },
    rewrites: [
      // Without their option, these print the result and pass.
      { call: /^(?:gofmt|gofumpt|goimports|golines) /, when: options('-[a-z]{0,3}w[a-z]{0,3} --write*') },
      { call: /^go (?:fmt|fix|mod tidy) /, unless: DRY_RUN },
    ],
  },
  { name: 'staticcheck', kindOf: byLine({ lint: /^staticcheck / }) },
];
