// Events of the kinds that a run sends, for the panel's tests.
const BUDGET = { iterations: 8, minutes: 30, costUsd: 2 };
const CHECKS = [{ name: 'test', kind: 'test', command: 'npm test', cwd: '.', final: false }];

export const SETUP = {
  folders: ['cart'],
  folder: 'cart',
  checks: CHECKS,
  pins: [],
  model: 'claude-sonnet-5-5',
  backend: 'local',
  approval: 'ask',
  offered: [],
  notChecked: [],
  rehearse: false,
  review: true,
  budget: BUDGET,
  history: [],
};

export const started = (more = {}) => ({
  type: 'run-started',
  runId: 'run-1',
  root: '/code/cart',
  workflow: 'fix',
  goal: null,
  pins: [],
  checks: CHECKS,
  budget: BUDGET,
  backend: 'local',
  approval: 'ask',
  ...more,
});

export const FAILURE = {
  id: 'charges for every item',
  kind: 'test',
  name: 'charges for every item',
  message: 'Expected values to be strictly equal: 450 !== 1350',
  file: 'test/cart.test.js',
  line: 12,
};

export function checked(execution, purpose, failures, more = {}) {
  const report = {
    name: 'test',
    kind: 'test',
    command: 'npm test',
    status: failures.length ? 'failed' : 'passed',
    exitCode: failures.length ? 1 : 0,
    durationMs: 420,
    tests: { passed: Math.max(0, 6 - failures.length), failed: failures.length, skipped: 0 },
    failures,
    excerpt: '',
  };
  return [
    { type: 'check-started', execution, name: 'test', command: 'npm test', purpose, ...more },
    { type: 'check-finished', execution, purpose, report, ...more },
  ];
}

export const round = (iteration, failing, more = {}) => ({
  type: 'round-finished',
  iteration,
  failing,
  baseline: 0,
  ...more,
});
export const delta = (text, more = {}) => ({ type: 'model-delta', kind: 'text', text, ...more });
export const said = (text, more = {}) => ({
  type: 'message',
  message: { role: 'assistant', blocks: [{ type: 'text', text }] },
  ...more,
});
export const asked = (question) => ({ type: 'question-asked', question: { id: 'q1', text: 'Which?', ...question } });

export const DIFF = {
  path: 'src/cart.js',
  kind: 'edit',
  added: 1,
  removed: 1,
  text: '--- a/src/cart.js\n+++ b/src/cart.js\n@@ -4,3 +4,3 @@\n function lineTotal(item) {\n-  return item.price;\n+  return item.price * item.quantity;\n }\n',
};

export const proposed = (more = {}) => ({
  type: 'patch-proposed',
  patchId: 'p1',
  iteration: 1,
  source: 'model',
  summary: 'Multiply by quantity',
  files: [DIFF],
  ...more,
});

export const decided = (decision, more = {}) => ({
  type: 'patch-decided',
  patchId: 'p1',
  decision,
  by: 'user',
  ...more,
});
export const checkpoint = (number, kind = 'patch') => ({
  type: 'checkpoint-taken',
  checkpoint: { number, kind, summary: 'Multiply by quantity', files: [] },
});

export const finished = (outcome, more = {}) => ({
  type: 'run-finished',
  outcome,
  reason: 'Every check passed on the final files.',
  needsReview: [],
  uncovered: [],
  diff: [],
  ...more,
});
