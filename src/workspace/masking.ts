import { MASKED } from '../patch/masked';
import { KnownSecrets, type Span } from './known-secrets';
import { SecretFiles } from './secret-files';
import { isWorthMasking, secretValues, secretsOfVariable } from './secret-values';
import { isSecretPath } from './secrets';
import type { Workspace } from './workspace';

export type Mask = (text: string) => string;

const TOKEN_SHAPES = [
  /sk-(?:ant|proj|svcacct)-[\w-]{16,}|sk-[A-Za-z\d]{32,}/,
  /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}/,
  /xox[abeprs]-[\w-]{10,}|[rs]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}/,
  /npm_[A-Za-z\d]{36}|pypi-AgE[\w-]{30,}|hf_[A-Za-z\d]{30,}|SG\.[\w-]{22}\.[\w-]{43}/,
  /eyJ(?<!-eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
];
const TOKEN = new RegExp(`\\b(?:${TOKEN_SHAPES.map(({ source }) => source).join('|')})`, 'g');
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,100}:)([^\s/@${}<>%'"`]{1,200})(?=@)/g;
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:[\w+/=\s\\:,]|-(?!-)){1,12000})/g;
const KEY_MATERIAL = /(?<!\\)[A-Za-z\d+/=]{24,}/g;

/**
 * Hides the values in secret and excluded files, credentials in `env`, and well-known token shapes. Each call first
 * takes in what has been written to secret files since the last, and no value is ever forgotten.
 */
export async function createMask(
  workspace: Workspace,
  { exclude, env }: { exclude: readonly string[]; env: NodeJS.ProcessEnv },
): Promise<Mask> {
  const known = new KnownSecrets();
  for (const [name, value = ''] of Object.entries(env))
    for (const secret of secretsOfVariable(name, value.trim())) known.addWithPieces(secret);
  const files = new SecretFiles(workspace.root, { listed: await workspace.list(), exclude }, (file, text) => {
    for (const value of secretValues(file, text)) {
      // The records of an excluded file have too much in common with ordinary text to be hidden in part.
      if (isSecretPath(file)) known.addWithPieces(value);
      else known.add(value);
    }
  });
  return (text) => {
    files.refresh();
    return hide(text, [...known.spansIn(text), ...knownShapesIn(text)]);
  };
}

function* knownShapesIn(text: string): Iterable<Span> {
  const span = (start: number, found: string): Span => [start, start + found.length];
  for (const { index, 0: token } of text.matchAll(TOKEN)) yield span(index, token);
  for (const { index, 1: lead = '', 2: password = '' } of text.matchAll(URL_PASSWORD))
    if (isWorthMasking(password)) yield span(index + lead.length, password);
  for (const { index, 1: lead = '', 2: body = '' } of text.matchAll(PRIVATE_KEY))
    for (const line of body.matchAll(KEY_MATERIAL)) yield span(index + lead.length + line.index, line[0]);
}

function hide(text: string, spans: Span[]): string {
  let result = '';
  let done = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= done) result += text.slice(done, start) + MASKED;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
