// Tells a function that only passes judgement on its arguments from one that does a job.
import type { Definition } from '../functions';

/** `asserts` fails the test by itself; `compares` says whether two values agree, and leaves the rest to its caller. */
export type Role = 'asserts' | 'compares';

const TAKES_RUNNER = /\btesting\.(?:TB?|B)\b/;
const ASSERTION =
  /\b(?:assert\w*|expect|should)(?:\.\w+)*!?\(|^\s*assert |\bAssertion(?:Failed)?Error\b|\b(?:t|pytest|self)\.(?:fail|is|ok|\w*[eE]qual)\(|\bpass: /m;
const FAILURE = /\b(?:throw|raise|panic|fail)\b/;
/** Between two values, neither of which is a constant. */
const EQUALITY =
  /[\w)\]] ?[=!]==? ?(?!=| |-?\d|"|(?:null|undefined|None|nil|[tT]rue|[fF]alse)\b)|\b(?:abs|isclose|Object\.is|\w*[eE]quals?|\w*[sS]ame\w*)\(|\bAbs\(/;
const RETURNS_VALUE = /\breturn (?!(?:await )?(?:assert|expect)|[tT]rue\b|self\b|this\b|\{ ?pass\b)[^;\s]/;
/** Sets a member, or calls a method for its effect. */
const HAS_EFFECT =
  /^\s*[\w$]+(?:\.[\w$]+|\[[^\]\n]+\])+ ?[-+*]?=(?!=)|^\s*(?:await )?(?!assert|expect|Assert|console|t\.|self\.(?:assert|fail)|pytest|np\.testing)[\w$]+(?:\.[\w$]+)+\(.*\);?$/m;
const RETURNS_VERDICT = /(?:\breturn |^\s*)[^\n]*(?:[=!]==?|<=?) /m;
const RETURNS_DATA = /\breturn (?![tT]rue|[fF]alse|[^\n]*(?:[=!]==?|<=?) )[^;\s]|\? /;

export function roleOf({ parameters, body }: Definition): Role | undefined {
  if (TAKES_RUNNER.test(parameters))
    return /\.(?:Error|Fatal|Fail)|\b(?:assert|require)\./.test(body) ? 'asserts' : undefined;
  if (HAS_EFFECT.test(body)) return undefined;
  const takesTwo = /\S,\s*\S/.test(parameters.replace(/^(?:&?self|cls),/, '')) || /expected|want/i.test(parameters);
  const comparesTwo = takesTwo && EQUALITY.test(body);
  if (ASSERTION.test(body) || (comparesTwo && FAILURE.test(body))) return returnsValue(body) ? undefined : 'asserts';
  return comparesTwo && RETURNS_VERDICT.test(body) && !RETURNS_DATA.test(body) ? 'compares' : undefined;
}

/** Rust returns its last expression, which has no semicolon after a statement that has one. */
const returnsValue = (body: string): boolean =>
  RETURNS_VALUE.test(body) || /;\s+(?!assert)[^\s}][^;}]*\}?\s*$/.test(body);
