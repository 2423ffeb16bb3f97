// What a call of CI's has that the same check lacks here. That says more than its whole command does.
import type { Call } from '../../../ecosystems/call';
import { lineOf } from '../../../ecosystems/shared/calls';
import { ownerOf, toolOf } from '../../../ecosystems/tools';
import { valuesOf } from '../../../shell/words';
import { CHOOSES, choicesOf, isAlike, isMadeBy, targetsOf, variablesOf } from '../../commands/same-calls';
import { otherOptions } from '../../commands/test-options';
import type { Step } from '../read/step';
import { doesWork, headOf, isByProduct, isJudging } from '../work/names';

const PLAIN_WORDS = /^(?!shell |foreach |rake-task |rake \w+\.)[\w./:@ -]+$/;
const MOST_PROGRAMS = 6;
const LONGEST_CALL = 70;

/** Variables, options, goals and programs, in CI's words. None where the difference cannot be put into such words. */
export function differencesOf(calls: readonly Call[], made: readonly Call[]): string[] {
  const twinsOf = (call: Call): Call[] => made.filter((own) => isAlike(own, call));
  const others = calls.filter((call) => !twinsOf(call).length && isOtherWork(call, made));
  // So many come from a long script, whose words are mostly its own plumbing.
  const shown = others.length > MOST_PROGRAMS ? [] : others;
  return calls.flatMap((call) =>
    twinsOf(call).length ? differencesFrom(twinsOf(call), call) : shown.includes(call) ? asTyped(call) : [],
  );
}

/** The switches of a build that the tests, which compile the same code, are not given. */
export function buildOptionsOf(call: Call, made: readonly Call[]): string[] {
  const own = made.filter((it) => ownerOf(it) === ownerOf(call) && toolOf(it)?.kind === 'test');
  const ours = own.flatMap(choicesOf);
  return own.length ? choicesOf(call).filter((word) => word.startsWith('--') && !ours.includes(word)) : [];
}

function isOtherWork(call: Call, made: readonly Call[]): boolean {
  const head = headOf(call);
  const isIdle =
    !!call.delegates || !doesWork(call) || (isByProduct(head) && !isJudging(call)) || !PLAIN_WORDS.test(head);
  return !isIdle && !isMadeBy(made, call) && !made.some((own) => lineOf(own).startsWith(lineOf(call)));
}

/** Whether the words can be shown as they stand, and add to a check. */
export const isSure = (difference: string): boolean => !/[$…]|skip|=(?:OFF|false|cl)?$/i.test(difference);

/** A compiler that is told by a variable to watch for more. */
export const strictVariables = ({ variables = [] }: Step): string[] =>
  variables.flatMap(([name, values]) =>
    (values.join(' ').match(/-[fZ] ?sanitizer?=[\w,-]+/g) ?? []).map((it) => `${name}=${it}`),
  );

function asTyped({ word, program, args }: Call): string {
  const words = args.map((it) => (/^[\w./:@=,+-]+$/.test(it) ? it : '…'));
  const whole = [/^\/|\$/.test(word) ? program : word, ...words].join(' ').replace(/…(?: …)+/g, '…');
  return whole.length > LONGEST_CALL ? whole.slice(0, LONGEST_CALL).replace(/ \S*$/, ' …') : whole;
}

function differencesFrom(twins: readonly Call[], call: Call): string[] {
  // It does most of its work untold, as by a default goal.
  if (
    toolOf(call)
      ?.tool.extras?.(call)
      .some((extra) => extra.includes(' ') && !call.args.includes(extra))
  )
    return [];
  const parts = twins.flatMap((own) => valuesOf(call.args, toolOf(own)?.tool.picksPart?.(own) ?? /^$/));
  const ours = [...twins.flatMap(choicesOf), ...parts];
  const given = [...targetsOf(call), ...call.args.filter((word) => /^(?:\$|https?:)/.test(word))];
  const paths = twins.every((own) => targetsOf(own).length) ? given : [];
  // A runner that is given no folder may well find those that CI names.
  const choices = choicesOf(call).filter((word) => !targetsOf(call).includes(word.replace(/\/$/, '')));
  const chosen = [...choices, ...paths].filter((word) => !ours.includes(word));
  const isChosen = (word = ''): boolean =>
    chosen.includes(word.replace(/^\.\//, '')) || chosen.includes(word.replace(/^-[^=]*=/, ''));
  const words = call.args.flatMap((word, index) => {
    if (!isChosen(word) || call.args[index - 1] === '--exclude' || twins.some(({ args }) => args.includes(word)))
      return [];
    const option = call.args[index - 1] ?? '';
    return CHOOSES.test(option) || option === '-D' ? `${option} ${word}` : word;
  });
  const options = otherOptions(call, twins)
    .map((option) => option.join(' '))
    .filter((option) => !words.some((word) => word.startsWith(option)));
  const variables = variablesOf(call).map((pair) => pair.join('='));
  return [...variables.filter((pair) => !ours.includes(pair)), ...words, ...options];
}
