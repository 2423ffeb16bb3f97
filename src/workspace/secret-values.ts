import { isModelKeyVariable, isSecretPath } from './secrets';

/** Anything shorter turns up in ordinary output by chance. */
export const SHORTEST_SECRET = 6;

const ASSIGNMENT =
  /(?:^|[\s{,:])["']?([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"'{[].*?(?=,\s*"|$)))/g;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/@]+)@/g;
const NETRC_PASSWORD = /\bpassword[ \t]+([^\s=:]\S*)/g;
const SECRET_NAME =
  /pass(?:word|wd|phrase)|(?<!by|com)pass(?![a-z])|pwd|secret|token|key(?![a-z])|credential|auth(?![a-z])|salt|private|dsn|webhook/i;
const SETTING_NAME =
  /(?:path|file|dir|name|user|host|region|type|provider|algorithm|header|prefix|ttl|timeout|expir\w*)$/i;
const LABEL_NAME = /(?:model|bucket|queue|topic|version|image|service|project|module|_id)$/i;
/** A variable that holds a secret, whatever its value looks like. */
const SECRET_VARIABLE =
  /(?:pass(?:word|wd|phrase)|secret|token|(?:api|admin|access|secret|private)_?key|(?:^|_)pass|_pwd?)(?:_\d+)?$/i;
/** One that may, such as `STRIPE_KEY` beside `SORT_KEY`. */
const DOUBTFUL_VARIABLE =
  /(?:^|_)(?:keys?|secrets?|tokens?|pass(?:words?)?|credentials?|creds|auth(?:orization)?|pat|salt|dsn|webhook|cookie)(?:_|$)/i;
const ORDINARY_VARIABLE = /^GIT_CONFIG_KEY_|(?:^|_)(?:public|publishable|cache|project)_key$|_(?:sock|email|domain)$/i;
const FILE_PATH = /^(?:[.~]*\/[\w.-]+\/[\w. /-]*$|[a-z]:\\)/i;
const STOCK_VALUE =
  /^(?:\$.*|<.*>|(.)\1+|123456\d{0,4}|password|secret|change[_-]?me|example|default|localhost|development|production|staging|testing|postgres(?:ql)?|mongodb|mariadb|rabbitmq|database|enabled|disabled|required|optional|undefined|string|bearer|public|private)$/i;
const PLAIN_ADDRESS = /^(?:[a-z][\w+.-]*:\/\/|[.~]*\/[a-z_.]+(?:\/|$)|[a-z]:\\|[a-z\d-]+(?:\.[a-z\d-]+)+(?::\d+)?$)/;
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|[ch](?:pp)?|vue|svelte|s?css|html|sh|sql|md|lock)$/i;

/** The strings of a secret or excluded file that are worth hiding, and that ordinary output will not hold by chance. */
export function secretValues(path: string, text: string): string[] {
  const isSource = SOURCE_FILE.test(path);
  const values = [...text.matchAll(URL_PASSWORD), ...(/netrc$/.test(path) ? text.matchAll(NETRC_PASSWORD) : [])].map(
    ([, password = '']) => password,
  );
  for (const line of text.split(/\r?\n/).map((line) => line.trim())) {
    const assignments = [...line.matchAll(ASSIGNMENT)];
    for (const [, name = '', double, single, bare] of assignments) {
      // In source code, what is not quoted is an expression.
      const value = double ?? single ?? (isSource ? '' : (bare ?? '').replace(/\s+#.*|,$/, '').trim());
      const isNamedSecret = SECRET_NAME.test(name) && !SETTING_NAME.test(name);
      if (
        isNamedSecret ? !isPlainAddress(value) : looksRandom(value) || (isSecretPath(path) && isLongPhrase(name, value))
      ) {
        values.push(
          value,
          value.replace(/\\(["\\])/g, '$1'),
          ...value.split(/\\r\\n|\\n/).filter((part) => !part.startsWith('-----')),
        );
      }
    }
    if (isSource || /^(?:#|-----|\[.*\]$)/.test(line)) continue;
    // Key material, a bare token, or a record of a data file.
    if (/^[\w+/-]{20,}={0,2}$/.test(line) || (!assignments.length && line.length >= 16 && /\w{3}.*\w{3}/.test(line)))
      values.push(line);
    if (/\.pgpass$/.test(path)) values.push(line.slice(line.lastIndexOf(':') + 1));
    if (!assignments.length)
      values.push(...line.split(/[\s,;"']+/).filter((word) => looksRandom(word) || isEmail(word)));
  }
  return values.filter(isWorthMasking);
}

/** The same for a variable of the environment. Most of those are ordinary, so the name has to suggest a secret. */
export function secretsOfVariable(name: string, value: string): string[] {
  const isSuggested =
    DOUBTFUL_VARIABLE.test(name) && ![ORDINARY_VARIABLE, SETTING_NAME, LABEL_NAME].some((names) => names.test(name));
  const isOrdinary = /^(?:[a-z_. -]{0,15}|\d{0,11})$/i.test(value) || isPlainAddress(value);
  const isSecret = isModelKeyVariable(name) || SECRET_VARIABLE.test(name) || (isSuggested && !isOrdinary);
  // Base64 can start with a slash too, but has more capitals than a path.
  const isPath = FILE_PATH.test(value) && !/^\/[^/]*[A-Z\d][^/]*[A-Z\d]/.test(value);
  const passwords = [...value.matchAll(URL_PASSWORD)].map(([, password = '']) => password);
  return [...(isSecret && !isPath ? [value] : []), ...passwords].filter(isWorthMasking);
}

export function isWorthMasking(value: string): boolean {
  return value.length >= SHORTEST_SECRET && !STOCK_VALUE.test(value);
}

/** Letters and digits mixed in one run, unlike `us-east-1`, `utf8mb4` or a date. */
function looksRandom(value: string): boolean {
  if (/\s/.test(value) || /^\d{4}-\d\d-\d\d/.test(value)) return false;
  const shortest = PLAIN_ADDRESS.test(value) ? 16 : 8;
  return value
    .split(/[^a-z\d]+/i)
    .some((run) => run.length >= shortest && /[a-z]/i.test(run) && /\d\D*\d|\d[a-z]/i.test(run));
}

function isLongPhrase(name: string, value: string): boolean {
  return (
    value.length >= 16 &&
    /^[^\s,@/]+$/.test(value) &&
    !SETTING_NAME.test(name) &&
    !LABEL_NAME.test(name) &&
    !PLAIN_ADDRESS.test(value) &&
    !/^[a-z_.]+$/i.test(value)
  );
}

function isPlainAddress(value: string): boolean {
  return /^(?:[a-z][\w+.-]*:\/\/|\.{1,2}\/|~\/)/.test(value) && !looksRandom(value);
}

function isEmail(word: string): boolean {
  return /^[\w.+-]+@[\w-]+\.[\w.-]+$/.test(word);
}
