import { resolve } from 'node:path';
import type { Cap, NextStep } from '../events/events';
import type { RunState } from '../events/run-state';
import { LOCAL_SHELL, quote } from '../shell/shell';

const CAP_FLAGS: Record<Cap, string> = {
  iterations: '--max-iterations',
  minutes: '--max-minutes',
  costUsd: '--max-cost',
};
const PLACEHOLDERS = { answer: 'YOUR ANSWER', hint: 'YOUR HINT', change: 'YOUR WISH' };

/** The exact command that carries an ended run on. Undefined if it never started. */
export function resumeLine({ start, ending }: RunState, cwd: string): string | undefined {
  if (!start || !ending || ending.outcome === 'proposed') return undefined;
  const next: NextStep = ending.next ?? {};
  const message = ['green', 'fixed'].includes(ending.outcome) ? 'change' : next.message;
  const words = [
    ...(resolve(cwd) === process.cwd() ? [] : ['--cwd', resolve(cwd)]),
    ...(next.approve ? ['--approve', 'auto'] : []),
    ...(next.allow ?? []).flatMap((glob) => ['--allow', glob]),
    ...(next.allowCommand ? ['--allow-command', next.allowCommand] : []),
    ...Object.entries(next.raise ?? {}).flatMap(([cap, amount]) => [CAP_FLAGS[cap as Cap], String(amount)]),
    ...(next.fixFlaky ? ['--fix-flaky'] : []),
    // A grant is most likely what a stalled run lacked.
    ...(message && !(message === 'hint' && next.allow) ? ['--message', PLACEHOLDERS[message]] : []),
  ];
  return [
    'fix-until-green resume',
    start.runId,
    ...words.map((word) => quote(word.replace(/[\r\n]/g, ' '), LOCAL_SHELL)),
  ].join(' ');
}
