// The errors of rustc and Clippy. Their warnings fail nothing unless denied, and are then printed as errors.
import { options } from '../../shell/words';
import type { SeenDiagnostic } from '../findings';
import { DRY_RUN, byLine } from '../shared/calls';
import { MOST_FAILURES, locationOf } from '../shared/text';
import type { Tool } from '../tool';

const HEADING = /^error(?:\[(E\d+)\])?: (.+)$/;
const ARROW = /^ +--> (.+):(\d+):(\d+)$/;
const CLIPPY_RULE = /rust-clippy\/\S+#(\w+)/;
const LABEL = /^ +\|[ |]*\^+ +(?![ -]|help:)(.+)$/;

export const rustc: Tool = {
  name: 'rustc',
  kindOf: byLine({
    lint: /^cargo (?:\+\S+ )?clippy /,
    build: /^cargo (?:\+\S+ )?(?:build|check) /,
  }),
  wakesOn: /^(?:error[[:]|failures:$)/,
  denyWarnings: ({ args }) =>
    args[0] !== 'clippy' || /warnings/.test(args.join()) ? [] : [...(args.includes('--') ? [] : ['--']), '-Dwarnings'],
  read(found) {
    let heading: RegExpExecArray | null = null;
    let open: SeenDiagnostic | undefined;
    let inTests = false;
    /** Cargo compiles a file once for each target, and may report its errors each time. */
    const reported = new Set<string>();
    return {
      line(text) {
        // A doctest that does not compile is that test's failure.
        if (text === 'failures:') inTests = true;
        else if (inTests) inTests = !text.startsWith('test result: ');
        if (inTests) return;
        const [, file, line, column] = (heading && ARROW.exec(text)) ?? [];
        if (heading && file && !reported.has(heading[0] + text)) {
          if (reported.size < MOST_FAILURES) reported.add(heading[0] + text);
          const detail = found.block().addAll([heading[0], text]);
          const at = locationOf(file, line, column);
          open = found.diagnostic({ at, rule: heading[1], message: heading[2] ?? '', detail, stopsBuild: true });
        } else if (open && text) {
          open.detail?.add(text);
          const [label, lint] = [LABEL.exec(text)?.[1], CLIPPY_RULE.exec(text)?.[1]];
          if (label && !open.message.includes('\n')) open.message += `\n${label}`;
          if (lint) open.rule = `clippy::${lint}`;
        } else open = undefined;
        heading = HEADING.exec(text);
      },
    };
  },
  rewrites: [
    { call: /^cargo (?:\+\S+ )?clippy /, when: options('--fix'), drop: options('--fix --allow-(dirty|staged|no-vcs)') },
    { call: /^cargo (?:\+\S+ )?fix /, unless: DRY_RUN },
  ],
};
