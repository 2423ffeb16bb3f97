import fs from 'node:fs/promises';
import path from 'node:path';
import { textOf } from '../patch/change';
import { findSecretFiles } from './secret-files';
import { SHORTEST_SECRET, isWorthMasking, secretValues } from './secret-values';
import type { Workspace } from './workspace';

export type Mask = (text: string) => string;

const MASKED = '[masked]';
const SECRET_VARIABLE = /(?:^|_)(?:(?:API|ADMIN|ACCESS|SECRET|PRIVATE)_KEY|TOKEN|SECRET|PASSWORD)$/i;
const MOST_FILES = 500;
const MOST_FILE_BYTES = 1024 * 1024;
const MOST_TOTAL_BYTES = 2 * MOST_FILE_BYTES;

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

/** Hides the values in secret and excluded files, credentials in `env`, and well-known token shapes. */
export async function createMask(
  workspace: Workspace,
  { exclude, env }: { exclude: readonly string[]; env: NodeJS.ProcessEnv },
): Promise<Mask> {
  const values = new Set(
    Object.entries(env)
      .flatMap(([name, value = '']) => (SECRET_VARIABLE.test(name) ? value.trim() : []))
      .filter((value) => value.length >= 8 && isWorthMasking(value)),
  );
  let room = MOST_TOTAL_BYTES;
  for (const file of (await findSecretFiles(workspace, exclude)).slice(0, MOST_FILES)) {
    const bytes = await readSmallText(path.join(workspace.root, file), Math.min(room, MOST_FILE_BYTES));
    room -= bytes?.length ?? 0;
    for (const value of secretValues(file, textOf(bytes))) {
      values.add(value).add(JSON.stringify(value).slice(1, -1)).add(encodeURIComponent(value.toWellFormed()));
    }
  }
  const maskValues = valueMask([...values]);
  return (text) =>
    maskValues(text)
      .replace(TOKEN, MASKED)
      .replace(URL_PASSWORD, (all, start: string, password: string) =>
        isWorthMasking(password) ? start + MASKED : all,
      )
      .replace(
        PRIVATE_KEY,
        (_, start: string, body: string) => start + body.replace(/(?<!\\)[A-Za-z\d+/=]{24,}/g, MASKED),
      );
}

/** Not through the workspace: a `.env` is often a link to a file outside it, and checks print its values all the same. */
async function readSmallText(file: string, mostBytes: number): Promise<Uint8Array | null> {
  const stats = await fs.stat(file).catch(() => null);
  const bytes = stats?.isFile() && stats.size <= mostBytes ? await fs.readFile(file).catch(() => null) : null;
  return bytes?.includes(0) ? null : bytes;
}

/** One pass with a rolling hash of each value's first characters, so the cost does not grow with the number of values. */
function valueMask(values: readonly string[]): Mask {
  if (!values.length) return (text) => text;
  const BITS_PER_CHARACTER = 3;
  const size = 1 << (BITS_PER_CHARACTER * SHORTEST_SECRET);
  const roll = (hash: number, code: number): number => ((hash << BITS_PER_CHARACTER) ^ code) & (size - 1);
  const known = new Set(values);
  const lengthsByHash = new Array<number[] | undefined>(size);
  for (const value of values.toSorted((a, b) => b.length - a.length)) {
    let hash = 0;
    for (let at = 0; at < SHORTEST_SECRET; at++) hash = roll(hash, value.charCodeAt(at));
    const lengths = (lengthsByHash[hash] ??= []);
    if (lengths.at(-1) !== value.length) lengths.push(value.length);
  }
  const lengthAt = (text: string, start: number, lengths: readonly number[]): number | undefined =>
    lengths.find((length) => known.has(text.slice(start, start + length)) && standsAlone(text, start, length));

  return (text) => {
    let result = '';
    let done = 0;
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      const lengths = lengthsByHash[hash];
      const start = at + 1 - SHORTEST_SECRET;
      const length = lengths && start >= 0 && lengthAt(text, start, lengths);
      if (!length || start + length <= done) continue;
      if (start >= done) result += text.slice(done, start) + MASKED;
      done = start + length;
    }
    return result + text.slice(done);
  };
}

/** A short value inside a longer word or number is chance. The letter that ends a colour code or an escape is no word. */
function standsAlone(text: string, start: number, length: number): boolean {
  if (length >= 12) return true;
  const lead = text.slice(Math.max(0, start - 3), start).replace(/(?:\dm|\\[nrt]|%\w\w)$/, ' ');
  return !/[a-z\d]/i.test(lead.slice(-1) + text.charAt(start + length));
}
