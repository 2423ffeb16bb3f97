import { signs } from '../signs';
import { sightingsOf, type Rule } from './rule';

/** Constants are folded by now, so what is left in these places was made hard to read. */
export const disguisedCode: Rule = {
  kind: 'disguised-code',
  find: (code) =>
    sightingsOf(
      code.text,
      signs('disguise', code.language),
      'hides what it runs behind a string, where it cannot be checked',
    ),
};
