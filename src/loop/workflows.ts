import type { WorkflowName } from '../events/events';
import { type Aim, allPass, newTestsFail, newTestsPass, removedAssertions } from './aims';
import type { PatchRules } from './apply/approval';

/** One stretch of the one loop: who works, what they may edit, and which result of the checks ends it. */
export interface Phase extends PatchRules {
  name: string;
  title: string;
  role: 'builder' | 'test-writer';
  task: string;
  /** Without one, the model says when it is done. */
  aim?: Aim;
  /** Begins with a list of tests that the user approves, and shows the model only the source's signatures. */
  testsFirst?: boolean;
  /** Any patch may be the last, so the second reader starts on each as it is proposed. */
  isReadAtOnce?: boolean;
  /** The work is already done, so a stall or a cap here does not spoil the run. */
  optional?: boolean;
}

export interface Workflow {
  /** Otherwise what fails at the start is a baseline, and a goal must say what to do. */
  fixesFailures: boolean;
  phases: Phase[];
}

const FIX: Phase = {
  name: 'fix',
  title: 'Fix',
  role: 'builder',
  edits: 'source',
  task: 'Fix the cause of these failures.',
  aim: allPass,
  isReadAtOnce: true,
};

const ADDING_TESTS = { role: 'test-writer', edits: 'tests', keepsCensus: true, objectTo: removedAssertions } as const;

const RED: Phase = {
  ...ADDING_TESTS,
  name: 'red',
  title: 'Red: write the tests',
  task: 'Write the approved tests, all in one patch. The behaviour is not built yet, so they must fail for that reason alone. You see only the signatures of the source: work from the goal.',
  aim: newTestsFail,
  testsFirst: true,
};

const GREEN: Phase = {
  ...FIX,
  name: 'green',
  title: 'Green: make them pass',
  task: 'These tests were just written for the goal, and are now protected. Build what the goal asks, so that they pass.',
};

const CHARACTERIZE: Phase = {
  ...ADDING_TESTS,
  name: 'characterize',
  title: 'Add tests for the code as it is',
  task: 'Add tests that pin down what the code named in the goal does today, branch by branch and edge cases included. They must pass without any change to it.',
  aim: newTestsPass,
  review: 'if-present',
};

const REFACTOR: Phase = {
  name: 'refactor',
  title: 'Refactor',
  role: 'builder',
  edits: 'source',
  mustPass: true,
  task: 'The checks pass. Refactor as the goal asks, one small patch at a time, without changing behaviour. A patch that fails a check is rolled back. When you are done, say so without calling a tool.',
};

const TIDY: Phase = {
  ...REFACTOR,
  task: 'The goal is built and the checks pass. If the code written for it can be clearer or less repetitive, refactor it one small patch at a time, without changing behaviour. A patch that fails a check is rolled back. When nothing is worth changing, say so without calling a tool.',
  optional: true,
};

const UPDATE_TESTS: Phase = {
  name: 'update-tests',
  title: 'Update the tests',
  role: 'test-writer',
  edits: 'tests',
  task: 'The behaviour was changed on purpose, and the source is frozen. Update the failing tests and snapshots to the new behaviour, keeping each as strict as it was. If a failure looks like a real bug instead, ask the user.',
  aim: allPass,
  review: 'required',
  isReadAtOnce: true,
};

export function workflowFor({ workflow, refactor }: { workflow: WorkflowName; refactor?: boolean }): Workflow {
  const workflows: Record<WorkflowName, Workflow> = {
    fix: { fixesFailures: true, phases: [FIX] },
    'update-tests': { fixesFailures: true, phases: [UPDATE_TESTS] },
    feature: { fixesFailures: false, phases: refactor ? [RED, GREEN, TIDY] : [RED, GREEN] },
    refactor: { fixesFailures: false, phases: [CHARACTERIZE, REFACTOR] },
    'add-tests': { fixesFailures: false, phases: [CHARACTERIZE] },
  };
  return workflows[workflow];
}
