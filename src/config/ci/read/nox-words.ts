// The words of a call in a noxfile, as far as its strings and plain constants say.
import { posix } from 'node:path';

const CONSTANT = /^ *([A-Z][A-Z\d_]*) *= *([[(][^\])]*[\])]$|.*)/gm;
const ARGUMENT = /(?:"[^"]*"|'[^']*'|\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|[^,"'([])+/g;
const STRING = /^(["'])((?:(?!\1).)*)\1$/;
const OWN_FOLDER = /^(?:pathlib\.)?Path\(__file__\)(?:\.resolve\(\))?\.parent$/;
const DEEPEST = 5;

export type Constants = ReadonlyMap<string, string>;

/** One that is set twice, or added to, has no value that can be known. */
export function constantsIn(text: string): Constants {
  const all = [...text.matchAll(CONSTANT)].map(([, name = '', value = '']) => [name, value.trim()] as const);
  const isFixed = (name: string): boolean =>
    all.filter(([other]) => other === name).length === 1 &&
    !new RegExp(`\\b${name}(?: *\\+=|\\.(?:append|extend))`).test(text);
  return new Map(all.filter(([name]) => isFixed(name)));
}

/** Those before the first keyword. One that is worked out is undefined. */
export function wordsOf(given: string, constants: Constants, depth = 0): (string | undefined)[] {
  const all = (given.replace(/\s#.*/g, '').match(ARGUMENT) ?? []).map((it) => it.trim()).filter(Boolean);
  const keyword = all.findIndex((it) => /^\w+ ?=/.test(it));
  return all.slice(0, keyword < 0 ? undefined : keyword).flatMap((it) => {
    if (!it.startsWith('*')) return [valueOf(it, constants, depth)];
    if (it.includes('posargs')) return [];
    const items = /^[[(](.*)[\])]$/s.exec(constants.get(it.slice(1)) ?? '')?.[1];
    return items && depth < DEEPEST ? wordsOf(items, constants, depth + 1) : [undefined];
  });
}

function valueOf(text: string, constants: Constants, depth: number): string | undefined {
  if (OWN_FOLDER.test(text)) return '.';
  if (STRING.test(text)) return text.slice(1, -1);
  if (depth >= DEEPEST) return undefined;
  const parts = constants.has(text) ? [constants.get(text)!] : text.split(' / ');
  const values = parts.map((part) => valueOf(part, constants, depth + 1));
  if (!values.every((value) => value !== undefined)) return undefined;
  return values.length > 1 ? posix.join(...values) : values[0];
}
