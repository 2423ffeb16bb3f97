import type { VNode } from 'preact';
import { type RunState, activeMsAt } from '../../events/run-state';
import { formatCost } from '../../events/wording';
import { formatClock } from '../labels';
import { useNow } from '../use-now';
import type { ShownRun } from './shown-run';

const MOST_BARS = 12;
const CHART = { width: 96, height: 40 };
const NEARLY_SPENT = 0.8;

export function Gauges({ run: { state, live } }: { run: ShownRun }): VNode | null {
  const now = useNow(live);
  const { budget, iterations, usage } = state;
  if (!budget) return null;
  const activeMs = live ? activeMsAt(state, now) : state.activeMs;
  const formatSpent = (usd: number): string => (state.costEstimated ? '~' : '') + formatCost(usd);
  return (
    <div class="gauges">
      <Chart rounds={state.rounds} />
      <div class="meters">
        <Meter label="Iterations" used={iterations} cap={budget.iterations} format={String} />
        <Meter label="Time" used={activeMs} cap={budget.minutes * 60_000} format={formatClock} />
        {!budget.hidesCost && (
          <Meter label="Cost" used={usage.costUsd} cap={budget.costUsd} format={formatCost} formatUsed={formatSpent} />
        )}
      </div>
    </div>
  );
}

type Format = (value: number) => string;

function Meter(props: { label: string; used: number; cap: number; format: Format; formatUsed?: Format }): VNode {
  const { label, used, cap, format, formatUsed = format } = props;
  const [usedText, capText] = [formatUsed(used), format(cap)];
  return (
    <div
      class="meter"
      role="meter"
      aria-label={label}
      aria-valuenow={used}
      aria-valuemax={cap}
      aria-valuetext={`${usedText} of ${capText}`}
    >
      <span class="muted">{label}</span>
      <span>
        {usedText}
        <span class="muted"> / {capText}</span>
      </span>
      <progress class={used >= cap * NEARLY_SPENT ? 'warning' : 'accent'} value={used} max={cap} />
    </div>
  );
}

function Chart({ rounds }: Pick<RunState, 'rounds'>): VNode {
  const counts = rounds.map((round) => round.failing);
  const shown = rounds.slice(-MOST_BARS);
  const tallest = Math.max(1, ...shown.map((round) => round.failing));
  const step = CHART.width / Math.max(shown.length, 5);
  const leftAlone = rounds.at(-1)?.baseline ?? 0;
  const noun = leftAlone ? 'to fix' : 'failing';
  const trend = new Set(counts).size > 1 ? `${counts[0]} → ${counts.at(-1)}` : (counts[0] ?? '–');
  return (
    <div
      class="chart"
      role="img"
      aria-label={`${leftAlone ? 'To fix' : 'Failing'}, by iteration: ${counts.join(', ') || 'not known yet'}`}
    >
      <span>
        <span class="clipped">
          {trend} <span class="muted">{noun}</span>
        </span>
        {leftAlone > 0 && <span class="clipped muted">{leftAlone} left failing</span>}
      </span>
      <svg viewBox={`0 0 ${CHART.width} ${CHART.height}`} preserveAspectRatio="none">
        {shown.map(({ iteration, failing }, index) => {
          const height = Math.max(3, (CHART.height * failing) / tallest);
          return (
            <rect
              class={failing ? 'bad' : 'good'}
              x={index * step}
              y={CHART.height - height}
              width={step * 0.75}
              height={height}
              rx={1}
            >
              <title>{`${iteration ? `Iteration ${iteration}` : 'At the start'}: ${failing} ${noun}`}</title>
            </rect>
          );
        })}
      </svg>
    </div>
  );
}
