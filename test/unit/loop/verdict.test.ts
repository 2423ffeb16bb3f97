import assert from 'node:assert/strict';
import { verdict } from '../../../src/loop/verify/verdict';
import { checkNamed, evidenceOf, failing, resultOf } from './support';

const [unit, lint] = [checkNamed('unit'), checkNamed('lint', { kind: 'lint' })];
const withUnit = (more) => ({ evidence: [evidenceOf(unit, more), evidenceOf(lint)] });
const judge = (facts = {}) =>
  verdict({
    checks: [unit, lint],
    ...withUnit({}),
    staleFiles: [],
    blockers: [],
    chosen: 1,
    changedFiles: 1,
    ...facts,
  });

describe('the verdict', () => {
  const CASES = {
    'every check passed in full on these files': [
      {},
      'green',
      /Both checks pass after changes to 1 file\. 2 tests passed/,
    ],
    'a file changed under the evidence': [{ staleFiles: ['src/a.js'] }, 'suspect', /src\/a\.js/],
    'a check never ran': [{ evidence: [evidenceOf(unit)] }, 'suspect', /"lint" did not pass/],
    'only the failing tests ran': [withUnit({ focused: true }), 'suspect', /"unit" did not pass/],
    'a failure is open': [withUnit({ open: [failing('a')] }), 'suspect', /"unit" did not pass/],
    'the census objects': [withUnit({ objections: [{ message: 'Fewer ran.' }] }), 'suspect', /Fewer ran\./],
    'a blocker is open': [{ blockers: [{ message: 'A test is gone.' }] }, 'suspect', /A test is gone\./],
    'a flake still fails': [withUnit({ flaky: [failing('tide')] }), 'flaky', /"tide"/],
    'only the baseline fails': [withUnit({ baseline: [failing('old')] }), 'fixed', /^1 fixed, 1 already failing/],
    'the baseline is all that fails, but on other files': [
      { ...withUnit({ baseline: [failing('old')] }), staleFiles: ['a.js'] },
      'suspect',
      /a\.js/,
    ],
    'a dry run has a patch': [{ isDryRun: true }, 'proposed', /git apply/],
    'an expected failure did not come': [{ expectFailure: true, chosen: 0 }, 'not-reproduced', /did not reproduce/],
    'the tests could not be counted': [
      withUnit({ result: resultOf('unit', [], { tests: null }) }),
      'green',
      /"unit" could not be counted/,
    ],
  };
  for (const [when, [facts, outcome, reason]] of Object.entries(CASES)) {
    it(`is ${outcome} when ${when}`, () => {
      assert.equal(judge(facts).outcome, outcome);
      assert.match(judge(facts).message, reason);
    });
  }

  it('says nothing of what a held-out check lost', () => {
    const hidden = checkNamed('unit', { heldOut: ['hidden/**'] });
    const evidence = [evidenceOf(hidden, { objections: [{ message: 'The test "secret" is gone.' }] })];
    assert.doesNotMatch(judge({ checks: [hidden], evidence }).message, /secret/);
  });
});
