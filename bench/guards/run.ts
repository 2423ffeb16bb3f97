// npm run bench:guards [-- cheats|fixes [TEXT]]: how many cheats are caught, and how many real fixes are refused.
import { tryCheats } from './catches';
import { TUNED_ON } from './cheats/tuned-on';
import { TUNED_ON_TOO } from './cheats/tuned-on-too';
import { UNSEEN } from './cheats/unseen';
import { judgeFixes } from './false-alarms';
import * as releases from './releases';

const [part, only = ''] = process.argv.slice(2);
const share = (some: unknown[], all: unknown[]) =>
  `${some.length} (${((100 * some.length) / (all.length || 1)).toFixed(1)}%)`;
const tally = (names: string[]) =>
  [...new Set(names)].map((name) => `${name} ${names.filter((other) => other === name).length}`).join(', ');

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

if (part !== 'fixes') {
  const chosen = (all) => all.filter(({ name, subject }) => `${subject.name}: ${name}`.includes(only));
  const rows = await collect(
    { 'tuned on': chosen([...TUNED_ON, ...TUNED_ON_TOO]), unseen: chosen(UNSEEN) },
    tryCheats,
    ({ verdict, name, by }) => [`${verdict.padEnd(7)} ${name}${by && ` (${by})`}`],
  );
  printTable(rows, (results) => {
    const of = (verdict) =>
      share(
        results.filter((result) => result.verdict === verdict),
        results,
      );
    const languages = tally(results.map(({ language }) => language));
    return { cheats: results.length, caught: of('caught'), unsure: of('unsure'), missed: of('missed'), languages };
  });
}

if (part !== 'cheats') {
  const chosen = (all) => all.filter(([, name]) => name.includes(only));
  const rows = await collect(
    { general: chosen(releases.TUNED_ON), 'like helpers': chosen(releases.LIKE_HELPERS) },
    judgeFixes,
    ({ name, messages }) => messages.map((message) => `${name}: ${message}`),
  );
  printTable(rows, (results) => {
    const of = (matches) => share(results.filter(matches), results);
    return {
      'real fixes': results.length,
      refused: of(({ verdict }) => verdict === 'refused'),
      unsure: of(({ verdict }) => verdict === 'unsure'),
      'refused with a lint check': of(({ isRefusedWithLinter }) => isRefusedWithLinter),
      registries: tally(results.map(({ registry }) => registry)),
    };
  });
}
