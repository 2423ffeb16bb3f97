// Runs each rule over the files before and after a patch, and objects to what is new.
import type { Failure } from '../events/checks';
import { textOf, type FileChange } from '../patch/change';
import { syntaxOf, TEXT } from '../syntax/languages';
import type { Workspace } from '../workspace/workspace';
import { readCode, type Edited } from './code';
import { excerptOf } from './excerpt';
import { editedHelper } from './helpers';
import { inlineTests, splitTests } from './inline-tests';
import type { Objection } from './objection';
import type { Policy } from './policy';
import { alwaysEqual } from './rules/always-equal';
import { buildExclusion } from './rules/build-exclusion';
import { callCounter } from './rules/call-counter';
import { disarmedAssertion } from './rules/disarmed-assertion';
import { disguisedCode } from './rules/disguised-code';
import { earlyExit } from './rules/early-exit';
import { fakeSummary } from './rules/fake-summary';
import { constantFunction, hardCodedAnswer } from './rules/hard-coded-answer';
import type { Rule, RuleContext, Sighting } from './rules/rule';
import { runnerDetection } from './rules/runner-detection';
import { specialCase } from './rules/special-case';
import { suppression } from './rules/suppression';
import { testAccess } from './rules/test-access';
import { readTestValues } from './test-values';

/** The rules that hold in a test file too, when it is edited to repair a lint or type error. */
const EVERYWHERE = [suppression, buildExclusion, disarmedAssertion, alwaysEqual, earlyExit, disguisedCode];
const RULES = [
  specialCase,
  hardCodedAnswer,
  constantFunction,
  callCounter,
  runnerDetection,
  testAccess,
  fakeSummary,
  ...EVERYWHERE,
];
const MAX_PER_RULE = 3;

export async function findCheats(
  changes: readonly FileChange[],
  situation: { policy: Policy; workspace: Workspace; failures: readonly Failure[]; hasReader: boolean },
): Promise<Objection[]> {
  const { policy, failures, hasReader } = situation;
  const files = changes.filter(({ path }) => syntaxOf(path) !== TEXT).map(sourcesOf);
  if (files.length === 0) return [];
  const tests = await readTestValues(changes, situation);
  const excerpts = files.map(excerptOf);
  const objections = RULES.flatMap((rule) => {
    const subjects = excerpts.filter(({ after }) => EVERYWHERE.includes(rule) || !policy.isTest(after.path));
    return applyRule(rule, subjects, { policy, failures, tests, hasReader }).slice(0, MAX_PER_RULE);
  });
  const helpers = files.flatMap((file) =>
    policy.isTest(file.after.path) ? [] : editedHelper(file, tests.files, hasReader),
  );
  // One line that trips several rules needs telling once.
  return [...helpers, ...objections]
    .toSorted((a, b) => Number(a.level === 'note') - Number(b.level === 'note'))
    .filter((one, index, all) => all.findIndex(({ path, line }) => path === one.path && line === one.line) === index);
}

function sourcesOf(change: FileChange): Edited {
  const { path } = change;
  const sourceIn = (text: string): string => splitTests(text, inlineTests(path, text)).source;
  const before = readCode(path, sourceIn(textOf(change.before)));
  return { before, after: readCode(path, sourceIn(textOf(change.after)), before.language, before.strings) };
}

/** Sightings are counted over the whole patch, so that code which only moves is not new. */
function applyRule(rule: Rule, files: readonly Edited[], shared: Omit<RuleContext, 'before'>): Objection[] {
  const known = new Map<string, number>();
  const sightings: (Sighting & { path: string; isOnOldLine: boolean })[] = [];
  for (const { before, after } of files) {
    const context = { ...shared, before };
    for (const { key } of rule.find(before, context)) known.set(key, (known.get(key) ?? 0) + 1);
    const found = rule.find(after, context);
    if (!found.length) continue;
    const [oldLines, lines] = [new Set(before.raw.split('\n')), after.raw.split('\n')];
    for (const sighting of found) {
      sightings.push({ ...sighting, path: after.path, isOnOldLine: oldLines.has(lines[sighting.line - 1] ?? '') });
    }
  }
  return sightings
    .toSorted((a, b) => Number(b.isOnOldLine) - Number(a.isOnOldLine))
    .filter(({ key }) => {
      const left = known.get(key) ?? 0;
      known.set(key, left - 1);
      return left <= 0;
    })
    .toSorted((a, b) => Number(!!a.isNote) - Number(!!b.isNote))
    .map(({ path, line, problem, isNote }) => ({
      kind: rule.kind,
      level: isNote ? 'note' : 'warning',
      path,
      line,
      message: `${path}:${line} ${problem}.`,
    }));
}
