import type { WorkflowName } from '../../events/events';
import type { StartChoices } from '../../events/panel';
import type { RunStart } from '../../events/run-state';
import { keep, recall, useKept } from '../host';
import { joined } from '../unsent';

/** The start form as it is typed. It is kept until a run succeeds, so that a failed one can be tried again. */
export interface Draft {
  workflow: WorkflowName;
  goal: string;
  pickFailures: boolean;
  refactor: boolean;
  editable: string;
  allow: string;
  ciLog: string;
}

export const BLANK_DRAFT: Draft = {
  workflow: 'fix',
  goal: '',
  pickFailures: false,
  refactor: false,
  editable: '',
  allow: '',
  ciLog: '',
};

export type ChangeDraft = (change: Partial<Draft>) => void;

export function useDraft(): [Draft, ChangeDraft] {
  const [draft, setDraft] = useKept('draft', BLANK_DRAFT);
  return [draft, (change) => setDraft({ ...draft, ...change })];
}

export function addToGoal(text: string): void {
  const draft = recall<Draft>('draft') ?? BLANK_DRAFT;
  keep('draft', { ...draft, goal: joined(draft.goal, text) });
}

/** A run that was started elsewhere, for something else, leaves the form alone. */
export function clearDraftOf({ workflow, goal, title }: RunStart): void {
  if (title) return;
  const draft = recall<Draft>('draft');
  if (draft?.workflow === workflow && draft.goal.trim() === (goal ?? '')) keep('draft', undefined);
}

export function lacksGoal({ workflow, goal }: Draft): boolean {
  return workflow !== 'fix' && !goal.trim();
}

/** Only what is set, and only what the chosen workflow shows. */
export function choicesOf(draft: Draft): StartChoices {
  const fixing = draft.workflow === 'fix';
  return {
    workflow: draft.workflow,
    goal: draft.goal.trim() || undefined,
    pickFailures: (fixing && draft.pickFailures) || undefined,
    refactor: (draft.workflow === 'feature' && draft.refactor) || undefined,
    editable: globsOf(draft.editable),
    allow: globsOf(draft.allow),
    ciLog: (fixing && draft.ciLog.trim()) || undefined,
  };
}

/** A few words for each choice that is out of sight when the options are folded. */
export function describeOptions(draft: Draft): string[] {
  const { pickFailures, editable, allow, ciLog } = choicesOf(draft);
  return [
    allow && `allow ${allow.join(', ')}`,
    editable && `edit only ${editable.join(', ')}`,
    pickFailures && 'choose failures',
    ciLog && 'CI log',
  ].filter((words) => typeof words === 'string');
}

/** Split at line ends and at commas, except those inside braces, as in `*.{js,ts}`. */
function globsOf(text: string): string[] | undefined {
  const globs = text
    .split(/\n|,(?![^{}\n]*\})/)
    .map((glob) => glob.trim())
    .filter(Boolean);
  return globs.length ? globs : undefined;
}
