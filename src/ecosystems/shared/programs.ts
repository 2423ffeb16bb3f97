// Finding a program as a check would, and asking it one question where that is safe.
import { execFile } from 'node:child_process';
import { createReadStream, existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { Versions } from '../ecosystem';

const PATIENCE_MS = 3_000;
const WINDOWS = process.platform === 'win32';
/** Scripts that only choose among installed versions. asdf is not one: a repository can point it at any program. */
const PLAIN_SHIMS = /[\\/]\.?(?:pyenv|nodenv|rbenv)[\\/]shims[\\/]/;
/** These install a version that is missing. */
const INSTALLING = /(?:^|[\\/])\.?(?:volta|mise|rtx|proto|aqua|rye|WindowsApps)\b/i;

/** Where one program is started. */
export interface Place {
  root: string;
  /** Absolute. */
  cwd: string;
  /** With what the check and its command set. */
  env: Record<string, string>;
  /** Without anything that the repository chose. */
  ownEnv: Record<string, string>;
}

export function foldersUp(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUp(parent)];
}

export function textAt(...parts: string[]): Promise<string> {
  return readFile(path.join(...parts), 'utf8').catch(() => '');
}

export function realFile(file: string): Promise<string> {
  return realpath(file).catch(() => file);
}

export function isPlainShim(file: string): boolean {
  return PLAIN_SHIMS.test(file);
}

/** The file that a shell would start for this word. */
export function findProgram(word: string, { cwd, env }: Place): string | undefined {
  const folders = /[\\/]/.test(word) ? ['.'] : pathOf(env);
  // What is put together at run time is not known.
  if ([word, ...folders].some((part) => /[$%`]/.test(part))) return undefined;
  return folders
    .flatMap((folder) => (WINDOWS ? ['.exe', ''] : ['']).map((ending) => path.resolve(cwd, folder, word + ending)))
    .find((file) => existsSync(file));
}

/**
 * What the program prints, or nothing. This runs outside any sandbox, so only programs on the user's own PATH are
 * started: none that the repository holds or points to, and no launcher that could download.
 */
export async function ask(file: string, words: string[], place: Place, extra = {}): Promise<string> {
  const real = await realFile(file);
  const isInside = (one: string): boolean => one.startsWith(place.root + path.sep);
  const isOwn = pathOf(place.ownEnv).some(
    (folder) => path.isAbsolute(folder) && path.resolve(folder) === path.dirname(file),
  );
  if (!isOwn || [file, real].some((one) => isInside(one) || INSTALLING.test(one))) return '';
  if (!isPlainShim(file) && (await shebangOf(real)) !== undefined) return '';
  const chosen = Object.entries(place.env).filter(
    ([name, value]) => /^(?:PYENV|NODENV|RBENV)_VERSION$/.test(name) && /^[\w.:-]+$/.test(value),
  );
  const env = { ...place.ownEnv, ...Object.fromEntries(chosen), ...extra };
  return new Promise((resolve) => {
    const options = { cwd: place.cwd, env, timeout: PATIENCE_MS, windowsHide: true };
    execFile(file, words, options, (error, stdout) => resolve(error ? '' : stdout)).stdin?.end();
  });
}

/** What follows `#!`. Undefined for a program that is not a script. */
export async function shebangOf(file: string): Promise<string | undefined> {
  const opening = await text(createReadStream(file, { end: 255 })).catch(() => '');
  return /^#! ?(.*)/.exec(opening)?.[1];
}

function pathOf(env: Record<string, string>): string[] {
  return (env.PATH ?? env.Path ?? '').split(path.delimiter).filter(Boolean);
}

/** Such as "node 20.11.1", from the first version number in `text`. */
export function labelled(name: string, text: string | undefined): string | undefined {
  const version = /\d+(?:\.\d[\w.+-]*)/.exec(text ?? '')?.[0];
  return version && `${name} ${version}`;
}

/** For a runtime that answers `--version`, started by its own name or by one of `tools`. */
export function plainVersions(name: string, tools?: RegExp): Versions {
  const find = async (file: string, place: Place): Promise<string | undefined> =>
    labelled(name, await ask(file, ['--version'], place));
  return {
    of: async (call, lookup) =>
      call.word === name || tools?.test(call.program) ? [await lookup.ask(call, name, find)] : [],
  };
}
