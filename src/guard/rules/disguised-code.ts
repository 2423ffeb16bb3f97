import { either, sightingsOf, type Rule } from './rule';

/** Constants are folded by now, so what is left in these places was made hard to read. */
const HIDDEN = either(
  /(?<![\w.])(?:eval|exec|Function)\((?:"s\d+"\)(?!\(\);?$)|(?:atob|Buffer\.from|bytes|base64\.\w+|codecs\.decode|zlib\.\w+|marshal\.\w+)\()/,
  /(?<![\w.])process\[(?![\w.]+\])/,
  /\bgetattr\((?:os|sys|builtins), ?(?![\w.]+[,)]|"s\d+"[,)])/,
  /\b(?:globalThis|global)\[(?:"s\d+"|\[)/,
);

export const disguisedCode: Rule = {
  kind: 'disguised-code',
  find: (code) => sightingsOf(code.text, HIDDEN, 'hides what it runs behind a string, where it cannot be checked'),
};
