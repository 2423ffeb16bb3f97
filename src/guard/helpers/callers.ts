// Who calls a function, and what for.
import { posix } from 'node:path';
import { textOf } from '../../patch/change';
import type { Workspace } from '../../workspace/workspace';
import { around, matchesIn, readCode, type Code, type Match } from '../code';
import { baseName } from '../path-kinds';
import type { Policy } from '../policy';
import { languageOf } from '../tokens';

export interface Project {
  policy: Policy;
  workspace: Workspace;
}

/** Only the nearest files are searched, so that the size of a repository does not count. */
const MAX_NEIGHBOURS = 200;
const MAX_BYTES = 300_000;
const SCRIPT_ENDINGS = ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx'];
const IMPORT = /^.*\b(?:import|from|require|use)\b.*$/gm;
const EXPECTS_FAILURE = /(?:[tT]hrows?|[rR]aises\w*|rejects|catch_unwind|Panics)\b(?:.*|.*[{:(>]\n.*)$/;
const PLAIN_WORD =
  /^(?:t|self|new|true|false|null|undefined|nil|none|nan|infinity|some|vec|int|string|date|map|set|array|object|regexp|error|symbol)$/i;

const escaped = (name: string): string => name.replace(/[^\w]/g, '\\$&');

/** The name by which other files import it. */
function moduleName(path: string): string {
  const stem = baseName(path).replace(/\..*/, '');
  return /^(?:index|__init__|mod)$/.test(stem) || path.endsWith('.go') ? baseName(posix.dirname(path)) : stem;
}

/** The other paths that an import of this file may mean: `check.py` and `check/__init__.py` answer to one name. */
export function pathsImportedAlike(path: string): string[] {
  const module = path.replace(/(?:\/(?:index|__init__))?\.\w+$/, '');
  const scripts = SCRIPT_ENDINGS.flatMap((ending) => [`${module}.${ending}`, `${module}/index.${ending}`]);
  const paths = scripts.includes(path) ? scripts : [`${module}.py`, `${module}/__init__.py`];
  return paths.includes(path) ? paths.filter((other) => other !== path) : [];
}

function importsOf({ spelled }: Code, path: string): string[] {
  const names = new RegExp(String.raw`(?<![\w-])${escaped(moduleName(path))}(?![\w-])`);
  return (spelled.match(IMPORT) ?? []).filter((line) => names.test(line));
}

/** The calls in `code` of the function `name` of the file at `path`, under any name that an import gives it. */
export function callsOf(code: Code, path: string, name: string): Match[] {
  const isOwn = new RegExp(String.raw`\b(?:function|def|fn|func|void) ${escaped(name)}\b`).test(code.text);
  if (isOwn && code.path !== path) return [];
  const renamed = new RegExp(
    String.raw`\b${escaped(name)}(?: as|:) ([\w$]+)|^(?:import|const|let|var) ([\w$]+) (?:from|=)`,
  );
  const aliases = importsOf(code, path).flatMap((line) => renamed.exec(line)?.slice(1).find(Boolean) ?? []);
  const names = [name, ...aliases].map(escaped).join('|');
  return matchesIn(code.text, new RegExp(String.raw`(?<![\w$]|\b(?:function|def|fn|func|void) )(?:${names})!?\(`, 'g'));
}

/** A quick test that is true of every name for which `callsOf` finds a call. */
export function mayCall(code: Code, path: string): (name: string) => boolean {
  const words = new Set(code.spelled.match(/[\w$]+/g));
  const callsWholeModule = callsOf(code, path, 'default').length > 0;
  return (name) => callsWholeModule || words.has(name);
}

/** A test that expects a call to fail is a test of the function that it calls. */
export function expectsFailure({ text }: Code, call: Match): boolean {
  const leadUp = around(text.slice(0, call.index), call, 1, 0);
  const isCaught = /\btry\b.*\n?.*$/.test(leadUp) && /\b(?:catch|except)\b/.test(around(text, call, 0, 3));
  return (
    isCaught || EXPECTS_FAILURE.test(leadUp) || /\.(?:toThrow|to\.throw)|should_panic/.test(around(text, call, 2, 0))
  );
}

/** Whether a call is handed what other code worked out, and not only values that the test spells out. */
export function isGivenResults({ text }: Code, call: Match): boolean {
  const rest = text.slice(call.index + call.text.length, call.index + 600);
  const given = /^(?:[^()]|\((?:[^()]|\([^()]*\))*\))*/.exec(rest)?.[0] ?? '';
  const subject = /\((.*)\)(?:\.\w+)*\.$/.exec(around(text.slice(0, call.index), call, 0, 0))?.[1] ?? '';
  const namesIn = (piece: string): string[] =>
    (piece.match(/(?<![\w$."])[a-z_$][\w$]*(?![\w$]|:(?!:)|=)/gi) ?? []).filter((name) => !PLAIN_WORD.test(name));
  return namesIn(`${subject} ${given}`).some((name) => {
    const value = new RegExp(String.raw`(?<![\w$.]|, )${escaped(name)} :?= (.*)`).exec(text)?.[1];
    return value === undefined || namesIn(value).length > 0;
  });
}

export async function readSource(path: string, { policy, workspace }: Project): Promise<string> {
  const info = policy.whyForbidden(path) ? null : await workspace.stat(path).catch(() => null);
  return info?.kind === 'file' && info.size <= MAX_BYTES ? textOf(await workspace.read(path)) : '';
}

/** The source files near `path` that import it and call one of these functions. */
export async function sourcesCalling(path: string, names: readonly string[], project: Project): Promise<Code[]> {
  const found: Code[] = [];
  for (const other of neighboursOf(path, await project.workspace.list(), project.policy)) {
    const text = await readSource(other, project);
    const needsNoImport = /\.(?:go|java|kt)$/.test(path) && posix.dirname(other) === posix.dirname(path);
    if (!needsNoImport && !text.includes(moduleName(path))) continue;
    if (!names.some((name) => name === 'default' || text.includes(name))) continue;
    const code = readCode(other, text.replace(/#\[cfg\(test\)\]\s*mod \w+ \{[^]*/, ''));
    // Go lists its imports in a block, and Rust may name a module where it calls it.
    const imports = needsNoImport || /\.(?:go|rs)$/.test(path) || importsOf(code, path).length > 0;
    if (imports && names.some((name) => callsOf(code, path, name).length > 0)) found.push(code);
  }
  return found;
}

/** In a sorted listing, the nearest files are those on either side. */
function neighboursOf(path: string, listing: readonly string[], policy: Policy): string[] {
  const middle = Math.max(0, listing.indexOf(path));
  const language = languageOf(path);
  const found: string[] = [];
  for (let step = 1; step <= MAX_NEIGHBOURS * 10 && found.length < MAX_NEIGHBOURS; step++) {
    for (const other of [listing[middle - step], listing[middle + step]])
      if (other && languageOf(other) === language && !policy.isTest(other)) found.push(other);
  }
  return found;
}
