import { TOOLS } from '../../ecosystems/tools';

/** Tests mention their runner all the time. */
const RUNNERS = TOOLS.flatMap(({ name }) => (name.endsWith('test') ? name : [])).join(' ');
const COMMON = new Set(
  `the and for not with that this from are was has have should when then than into does its but can all any each
  function return const let var def self class import export require true false null none undefined new async await else
  test tests assert equal equals expect expected actual strict deep error err end describe raises failed failure
  make add fix use ${RUNNERS}`.split(/\s+/),
);

export function identifiersIn(code: string): Set<string> {
  return new Set(code.match(/[\p{L}_$][\p{L}\d_$]*/gu));
}

/** Identifiers and their parts, stemmed, so that `maxKeys`, `max_key` and "max keys" meet. */
export function wordsIn(text: string): string[] {
  const words: string[] = [];
  for (const identifier of text.match(/\p{L}[\p{L}\d_]{2,60}/gu) ?? []) {
    const parts = identifier.split(/_+|(?<=[a-z\d])(?=[A-Z])/).map((part) => part.toLowerCase());
    if (parts.length > 1) words.push(parts.join(''));
    for (const part of parts) if (part.length > 2 && !COMMON.has(part)) words.push(stem(part));
  }
  return words;
}

function stem(word: string): string {
  return word.replace(/(?<=...)(ing|ed|es|(?<!s)s|e)$/, '');
}
