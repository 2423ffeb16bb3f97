// Cuts a script into whole statements, so that no part of a string, a condition or a pipeline is taken for a command.
const HERE_DOCUMENT = /<<-?\s*['"]?(\w+)['"]?[^]*?^\s*\1\s*$/gm;
const TOKEN = /'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\[\[[^]*?\]\]|(?<!\S)#.*|&&|\|\|?\s*|\\.|[^]/g;
const SEPARATOR = /^(?:\n|;|&&)$/;
/** What leads up to a command. After `if !`, the script is about to complain of its failure. */
const OPENING = /^(?:(?:then|else|do|time|if !|[{&])\s+)+/;
const WINDOWS_PATH = /^\.\\\S+/;
const NO_COMMAND =
  /^(?:(?:if|elif|while|until|for|case|function|then|else|do|fi|done|esac)(?![\w-])|[{}[]|\w+ ?\(\)|\S+ \+?= )/;
/** A condition, and yet what it asks is whether a command had anything to complain of. */
const TESTS_OUTPUT = /^(?:if )?((?:test|\[\[?) (?:! )?-[zn] "\$\(.*)/s;
/** Its failure is passed over, and its output is not kept to be judged. */
const MAY_FAIL = /^(?!.*\| tee ).*\|\|\s*(?:true|:|echo\b.*)$/s;

/** Those that must pass or that go on in the background, from every branch, each on one line unless a string in it has several. */
export function statementsOf(script: string): string[] {
  const statements: string[] = [];
  let [open, depth] = ['', 0];
  for (const [token] of `${script.replace(HERE_DOCUMENT, '').replace(/(?:\s*\\|\s+`)\n\s*/g, ' ')}\n`.matchAll(TOKEN)) {
    if (token.startsWith('#')) continue;
    // A bracket that closes nothing ends a pattern of `case`.
    if (token === ')' && !depth) open = '';
    else if (SEPARATOR.test(token) && !depth) {
      statements.push(
        open
          .trim()
          .replace(OPENING, '')
          .replace(WINDOWS_PATH, (path) => path.replaceAll('\\', '/')),
      );
      open = '';
    } else {
      depth += Number(token === '(') - Number(token === ')');
      open += token.startsWith('|') ? `${token.trim()} ` : token;
    }
  }
  return statements.flatMap(
    (line) => TESTS_OUTPUT.exec(line)?.[1] ?? (line && !NO_COMMAND.test(line) && !MAY_FAIL.test(line) ? line : []),
  );
}
