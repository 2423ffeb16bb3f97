import type { FailingCheck } from '../context/briefing';
import type { BuilderOptions, SavedBuilder } from './agent/builder';
import type { Review } from './agent/reviewer';
import type { Tally } from './aims';
import type { SavedGrader } from './verify/grader';

/** Where a phase began. */
export interface PhaseStart {
  index: number;
  /** With the list of tests that the user approved, if it has one. */
  task: string;
  checkpoint: number;
  tests: Tally;
  /** As the model was shown them, for the second reader. */
  failing: FailingCheck[];
}

/** What the loop needs to carry a run on, beyond its journal. It is stored as JSON, so each field keeps its meaning. */
export interface SavedWork {
  grader: SavedGrader;
  /** How many failures the run set out to fix. */
  chosen: number;
  /** Absent if the run ended before its first phase began. */
  phase?: PhaseStart;
  builder?: SavedBuilder;
  reviews: readonly Review[];
}

/** An earlier part of the run, put together from that and the journal. */
export interface EarlierWork extends Omit<SavedWork, 'builder'> {
  conversation?: BuilderOptions['earlier'];
  /** The checks that were left out for want of their tool. */
  leftOut: { check: string; reason: string }[];
}
