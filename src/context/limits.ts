/** Every limit on what the model is shown. Sizes of text are bytes of JSON, as it is sent. */
export const LIMITS = {
  /** A whole first briefing, unless pins make it more. With the prompt and the tools, a request is under 60,000. */
  briefingBytes: 54_500,
  /** What is left for code however much is pinned, and all that a later briefing may add. */
  leastCodeBytes: 16_000,
  /** A file up to this size is not worth cutting. */
  smallFileBytes: 3_000,
  failureBytes: 5_000,
  /** The list of the rules that one check reports, on top of its failures. */
  brokenRulesBytes: 8_000,
  uncommittedBytes: 8_000,
  commitsBytes: 3_000,
  conflictBytes: 10_000,
  /** How much is read to describe the uncommitted change. */
  changedFiles: 200,
  changedBytes: 16_000_000,
  /** All that the second reader is shown beside the diff. */
  readerBytes: 24_000,
  readerPinsBytes: 4_000,
  callerFiles: 3_000,
  outputLines: 400,
  outputBytes: 20_000,
  ciLogBytes: 5_000,
  rulesBytes: 16_000,
  pinBytes: 200_000,
  allPinsBytes: 400_000,
  resentPinBytes: 8_000,
  pinnedFolderFiles: 100,
  fileBytes: 8_000_000,
  rankedFileBytes: 1_000_000,
  rankedFiles: 120,
  readLines: 1_500,
  readBytes: 50_000,
  listedFiles: 200,
  searchedFileBytes: 2_000_000,
  searchMatches: 80,
  searchSeconds: 15,
  patternLength: 500,
  walkedEntries: 100_000,
} as const;

export type ChangeLimits = Record<'uncommittedBytes' | 'commitsBytes' | 'conflictBytes', number>;
export type BriefingLimits = ChangeLimits &
  Record<
    'briefingBytes' | 'leastCodeBytes' | 'failureBytes' | 'brokenRulesBytes' | 'rulesBytes' | 'allPinsBytes',
    number
  >;

/** The limits of a briefing for a model that has only `room` bytes for it. */
export function limitsWithin(room: number): BriefingLimits {
  return {
    briefingBytes: Math.min(LIMITS.briefingBytes, room),
    leastCodeBytes: Math.min(LIMITS.leastCodeBytes, room / 3),
    failureBytes: Math.min(LIMITS.failureBytes, room / 3),
    brokenRulesBytes: Math.min(LIMITS.brokenRulesBytes, room / 6),
    rulesBytes: Math.min(LIMITS.rulesBytes, room / 4),
    uncommittedBytes: Math.min(LIMITS.uncommittedBytes, room / 6),
    commitsBytes: Math.min(LIMITS.commitsBytes, room / 12),
    conflictBytes: Math.min(LIMITS.conflictBytes, room / 3),
    allPinsBytes: Math.min(LIMITS.allPinsBytes, Math.max(room / 2, room - LIMITS.briefingBytes / 2)),
  };
}
