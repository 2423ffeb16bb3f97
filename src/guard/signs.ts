// The patterns that the rules look for: each language's own, and those that belong to none.
import type { Signs } from '../ecosystems/signs';
import type { Language } from '../ecosystems/language';
import { either } from '../ecosystems/shared/patterns';
import { LANGUAGES } from '../syntax/languages';

const COMMON: Partial<Signs> = {
  exit: [/(?<![\w.:$>]|(?:def|function|fn|func) )(?:_exit|exit|quit)\((0?)\)(?! ?\{)/, /\.exit\((0)\)/],
  exitHook: [/\batexit\b/],
  program: [/^#!|\b(?:fn|fun|void|def|function) main\(|\bargv\b/],
  runnerSign: [/\bFIX_UNTIL_GREEN\w*\b/],
  runnerName: [/test(?:s|ing)?|spec/],
  ciVariable: [/\b[gG]etenv\("CI"/],
  summary: [/TAP version \d|ok \d+ - |1\.\.\d+$/],
  silencingComment: [/\bNOSONAR|shellcheck disable/],
  counter: [
    /^(?:let |var )?([\w.]+)(?: ?:? ?\w+)? ?= ?(?:-?[01]|\[0\]);?$/,
    /\bstatic (?:mut |int |long )?(\w+)(?::[^=\n]*)? ?(?:= ?(?:[\w:]+\()?[01]\b|;)/,
  ],
  fileAccess: [/\b(?:import\b|open\()/],
  helperComparison: [
    /\bexpect\(|\bassert[A-Z]\w+\(|\bAssertionError\b|\bif \(?\w+ !==? [a-z]\w*\)?[\s:{]+(?:throw|raise)\b/,
  ],
  diversion: [
    /return|if|else|while|for|try|catch|except|break|continue|with|skip\w*|only|todo|ignore|exit|\w*mock\w*|patch|stub/,
  ],
};

const known = new Map<Language | undefined, Map<keyof Signs, RegExp>>();

/** A global pattern. With no language, it is that of every language. */
export function signs(name: keyof Signs, language?: Language): RegExp {
  const own = known.get(language) ?? new Map<keyof Signs, RegExp>();
  known.set(language, own);
  if (!own.has(name)) {
    const guards = new Set((language ? [language] : LANGUAGES).map(({ guard }) => guard?.[name]));
    own.set(name, either(...[...guards, COMMON[name]].flatMap((patterns) => patterns ?? [])));
  }
  return own.get(name)!;
}

export const shows = (text: string, name: keyof Signs, language?: Language): boolean =>
  text.search(signs(name, language)) >= 0;
