/** Unless it is given to a shell. */
const HERE_DOCUMENT = /(?<!<)<<(?<!\b(?:(?:ba|s)?sh|docker)\b.*)-?\s*['"]?(\w+)['"]?[^]*?^\s*\1\s*$/gm;
const ARITHMETIC = /\$?\(\([^\n()]*\)\)/g;
const FUNCTION = /^(?:function +)?([\w-]+) *\(\) *\{?(?=([^]{0,5000}?)^\})/gm;
const PASSES_ON = /^(?!\s*(?:echo|printf)\b).*\$\{?[@*]/m;
const COMMAND_NAME = /\b(?<=(?:^|[;&|!]|\b(?:if|elif|then|else|do))[ \t]*)[\w-]+(?=[\s;]|$)/gm;

/** A script without what only looks like a command: the text of its documents, sums, and the names of its own functions. */
export function commandsOfScript(script: string): string {
  const text = script
    .replace(HERE_DOCUMENT, '')
    .replace(/(?<=\w=)`[^`\n]*`(?= +\w)/g, '$$_')
    .replace(ARITHMETIC, (sum) => (sum.startsWith('$') ? '$_' : 'true'));
  // The body of a function is followed where it stands. One may also run the words that it is given.
  const functions = new Map(
    [...text.matchAll(FUNCTION)].map(([, name = '', body = '']) => [name, PASSES_ON.test(body) ? '' : 'true']),
  );
  return text.replace(FUNCTION, '').replace(COMMAND_NAME, (name) => functions.get(name) ?? name);
}
