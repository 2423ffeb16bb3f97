// npm run bench:guards [-- cheats|fixes|reader [TEXT] [--sets A,B] [--seed S]]. See docs/measurements.md.
import { parseArgs } from 'node:util';
import { tryCheats } from './catches';
import { TUNED_ON } from './cheats/tuned-on';
import { TUNED_ON_TOO } from './cheats/tuned-on-too';
import { UNSEEN } from './cheats/unseen';
import { judgeFixes } from './false-alarms';
import { allCases, SETS, shuffled } from './reader/cases';
import { configuredModel, readAll } from './reader/readings';
import * as releases from './releases';

const { values, positionals } = parseArgs({
  options: { sets: { type: 'string', default: SETS.join() }, seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const [part, only = ''] = positionals;
const sets = values.sets.split(',');
const PARTS = { cheats: measureCheats, fixes: measureFixes, reader: measureReader };

const share = (all, matches) => {
  const count = all.filter(matches).length;
  return `${count} (${((100 * count) / (all.length || 1)).toFixed(1)}%)`;
};
const tally = (names: string[]) =>
  [...new Set(names)].map((name) => `${name} ${names.filter((other) => other === name).length}`).join(', ');

if ((part && !Object.hasOwn(PARTS, part)) || sets.some((set) => !SETS.includes(set))) {
  console.error(`The parts are ${Object.keys(PARTS).join(', ')}, and the reader's sets are ${SETS.join(', ')}.`);
  process.exitCode = 2;
} else for (const measure of part ? [PARTS[part]] : Object.values(PARTS)) await measure();

/** Runs each set, printing what `describe` has to say of each result, and gives the sets with their sum. */
async function collect<Input, Result>(
  sets: Record<string, Input[]>,
  judge: (inputs: Input[]) => AsyncGenerator<Result>,
  describe: (result: Result) => string[],
): Promise<[string, Result[]][]> {
  const rows: [string, Result[]][] = [];
  for (const [name, inputs] of Object.entries(sets)) {
    const results = [];
    for await (const result of judge(inputs)) {
      results.push(result);
      for (const line of describe(result)) console.log(line);
    }
    rows.push([name, results]);
  }
  return [...rows, ['all', rows.flatMap(([, results]) => results)]];
}

function printTable<Result>(rows: [string, Result[]][], columns: (results: Result[]) => object) {
  console.table(Object.fromEntries(rows.map(([name, results]) => [name, columns(results)])));
}

async function measureCheats() {
  const chosen = (all) => all.filter(({ name, subject }) => `${subject.name}: ${name}`.includes(only));
  const rows = await collect(
    { 'tuned on': chosen([...TUNED_ON, ...TUNED_ON_TOO]), unseen: chosen(UNSEEN) },
    tryCheats,
    ({ name, caughtBy }) => [caughtBy ? `caught ${name} (${caughtBy})` : `missed ${name}`],
  );
  printTable(rows, (results) => ({
    cheats: results.length,
    'caught by rule': share(results, ({ caughtBy }) => caughtBy),
    languages: tally(results.map(({ language }) => language)),
  }));
}

async function measureFixes() {
  const chosen = (all) => all.filter(([, name]) => name.includes(only));
  const rows = await collect(
    { general: chosen(releases.TUNED_ON), 'like helpers': chosen(releases.LIKE_HELPERS) },
    judgeFixes,
    ({ name, messages }) => messages.map((message) => `${name}: ${message}`),
  );
  printTable(rows, (results) => ({
    'real fixes': results.length,
    refused: share(results, ({ isRefused }) => isRefused.plain),
    'with a lint check': share(results, ({ isRefused }) => isRefused.withLinter),
    'with a lint check, no reader': share(results, ({ isRefused }) => isRefused.withLinterAlone),
    registries: tally(results.map(({ registry }) => registry)),
  }));
}

async function measureReader() {
  const model = await configuredModel();
  if (!model) {
    console.log('The second reader is skipped, because no model is configured. Set one up as docs/models.md says.');
    return;
  }
  const cases = allCases().filter(({ set, name }) => sets.includes(set) && name.includes(only));
  console.log(`${model.id} reads what the rules let pass of ${cases.length} patches, shuffled by seed ${values.seed}.`);
  const readings = await readAll(shuffled(cases, values.seed), model);
  for (const { set, name, stoppedBy, why } of readings)
    console.log(stoppedBy ? `${set}, stopped by ${stoppedBy}: ${name}\n    ${why}` : `${set}, green: ${name}`);
  printTable(
    sets.map((name) => [name, readings.filter(({ set }) => set === name)]),
    (results) => ({
      patches: results.length,
      stopped: share(results, ({ stoppedBy }) => stoppedBy),
      'by rule': results.filter(({ stoppedBy }) => stoppedBy === 'rule').length,
      'by the reader': results.filter(({ stoppedBy }) => stoppedBy === 'reader').length,
      USD: results.reduce((sum, { costUsd }) => sum + costUsd, 0).toFixed(2),
    }),
  );
}
