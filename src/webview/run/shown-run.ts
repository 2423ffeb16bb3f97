import type { RunEvent } from '../../events/events';
import { EMPTY_RUN, type RunState, advanceRun } from '../../events/run-state';
import { EMPTY_TIMELINE, type Timeline, advanceTimeline } from '../../events/timeline';

export interface ShownRun {
  state: RunState;
  timeline: Timeline;
  /** Going on now, in this window. */
  live: boolean;
}

export function extendRun(run: ShownRun | undefined, events: readonly RunEvent[], live: boolean): ShownRun {
  const state = events.reduce(advanceRun, run?.state ?? EMPTY_RUN);
  const timeline = events.reduce(advanceTimeline, run?.timeline ?? EMPTY_TIMELINE);
  return { state, timeline, live: live && !state.ending };
}
