import type { StartChoices } from '../events/panel';

/** What a person asks of the loop. */
export interface Choices extends StartChoices {
  /** Fix only these checks' failures; the rest are a baseline. */
  checks?: string[];
  /** Fix only failures in these files or folders, at this `file:line`, or with this in their name. */
  only?: string[];
  /** Treat flaky tests as failures to fix. */
  fixFlaky?: boolean;
  /** After a green run of several iterations, drop the hunks that it does not need without asking. */
  minimize?: boolean;
  candidates?: number;
  dryRun?: boolean;
  /** Checks that pass at the start mean that the failure did not reproduce. */
  expectFailure?: boolean;
}
