export const failing = (id: string, more = {}) => ({ id, kind: 'test', name: id, message: `${id} is wrong`, ...more });

export const checkNamed = (name: string, more = {}) => ({ name, kind: 'test', heldOut: [], final: false, ...more });

export function resultOf(name: string, failures = [], more = {}) {
  const tests = { passed: 1, failed: failures.length, skipped: 0 };
  return { name, status: failures.length ? 'failed' : 'passed', failures, tests, cases: [], ...more };
}

/** One check's evidence. Whatever is `open` is also in its result. */
export function evidenceOf(check, { open = [], ...more } = {}) {
  const nothing = { baseline: [], flaky: [], regressions: [], objections: [], removedTests: [], doubts: [] };
  return { check, result: resultOf(check.name, open), focused: false, open, ...nothing, ...more };
}

export const change = (path: string, before: string | null, after: string | null) => ({
  path,
  before: before === null ? null : Buffer.from(before),
  after: after === null ? null : Buffer.from(after),
});
