// The strings and numbers that the failing tests use, which a fix should have no need to know.
import { posix } from 'node:path';
import type { Language } from '../ecosystems/language';
import { baseName } from '../ecosystems/path-patterns';
import type { Failure } from '../events/checks';
import { textOf, type FileChange } from '../patch/change';
import { syntaxOf, TEXT } from '../syntax/languages';
import { loadGrammars } from '../syntax/parser';
import type { Workspace } from '../workspace/workspace';
import { readCode, type Code, type Value } from './code';
import { inlineTests, splitTests } from './inline-tests';
import type { Policy } from './policy';
import { oddness } from './values';

export interface TestValues {
  /** The failing tests themselves, and the fixtures that they name. */
  files: Code[];
  has(value: Value): boolean;
  /** The value itself if the tests use it, or else their text that holds it, or its parts if it is a key such as "1375,3". */
  sourcesOf(value: Value): Value[];
  /** The values that the tests use within a few lines of this one, itself included. */
  near(value: Value, lines?: number): Value[];
}

/** Data files and messages have no syntax of their own here. */
const DATA: Language = { ...TEXT, comment: '#', quotes: `"'`, hasDocstrings: true };
const MAX_FILES = 40;
const MAX_BYTES = 1_000_000;
const MAX_PLACES = 200;
const NEAR_LINES = 6;
const NAMING = /\b(?:test|it|describe|Run|require|import|from|Errorf|Fatalf)[( ]"s\d+"/g;

export async function readTestValues(
  changes: readonly FileChange[],
  { policy, workspace, failures }: { policy: Policy; workspace: Workspace; failures: readonly Failure[] },
): Promise<TestValues> {
  const files: Code[] = [];
  const rows: Value[][] = [];
  const places = new Map<string, number[]>();

  /** Gives the values that it added. */
  function add(code: Code): Value[] {
    const lines = code.text.split('\n').map((line) => code.valuesIn(line));
    for (const values of [...lines, ...Array.from({ length: NEAR_LINES }, () => [])]) {
      for (const key of new Set(values.map(String))) {
        if (!places.has(key)) places.set(key, []);
        places.get(key)?.push(rows.length);
      }
      rows.push(values);
    }
    return lines.flat();
  }

  async function testsIn(path: string): Promise<Code | undefined> {
    const info = policy.whyForbidden(path) ? null : await workspace.stat(path).catch(() => null);
    if (info?.kind !== 'file' || info.size > MAX_BYTES) return undefined;
    const text = textOf(changes.find((change) => change.path === path)?.before ?? (await workspace.read(path)));
    const language = syntaxOf(path);
    await loadGrammars([path]);
    if (policy.isTest(path)) return text ? readCode(path, text, language === TEXT ? DATA : language) : undefined;
    const { tests } = splitTests(text, inlineTests(path, text));
    const bare = tests.replace(language.guard?.inlineTests?.example?.wrapping ?? '', '').trim();
    // Examples stand among prose, which no grammar reads.
    return bare ? readCode(path, bare, { ...language, grammar: undefined }) : undefined;
  }

  const relevant = failures.filter(({ kind }) => kind !== 'diagnostic');
  const named = relevant.flatMap(({ file, frames = [] }) => [file ?? [], frames.map((frame) => frame.file)].flat());
  const paths = new Set([...named, ...changes.map(({ path }) => path).filter((path) => !policy.isTest(path))]);
  if (relevant.length > 0 && !named.some((path) => policy.isTest(path))) {
    for (const path of likelyTests(await workspace.list(), changes, policy)) paths.add(path);
  }
  let filesLeft = MAX_FILES;
  for (const path of paths) {
    const code = await testsIn(path);
    if (!code) continue;
    if (filesLeft-- === 0) break;
    files.push(code);
    for (const fixture of add(code).flatMap((value) => fixturesNamed(value, path))) {
      if (policy.isTest(fixture)) paths.add(fixture);
    }
  }
  const messages = relevant.slice(0, MAX_FILES).map(({ message }) => readCode('message', message, DATA));
  for (const message of messages) add(message);

  const has = (value: Value): boolean => places.has(String(value));
  const texts = [...new Set([...files, ...messages].flatMap(textsIn))];

  return {
    files,
    has,
    sourcesOf(value) {
      if (has(value) || typeof value === 'number') return has(value) ? [value] : [];
      const parts = /[,:|x]/.test(value) ? (value.match(/\d+(?:\.\d+)?/g) ?? []).map(Number) : [];
      if (parts.length > 1 && parts.every(has)) return parts;
      return oddness(value) > 1 ? [texts.find((text) => text.includes(value)) ?? []].flat() : [];
    },
    near: (value, lines = NEAR_LINES) =>
      (places.get(String(value)) ?? [])
        .slice(0, MAX_PLACES)
        .flatMap((row) => rows.slice(Math.max(0, row - lines), row + lines + 1).flat()),
  };
}

const textsIn = (code: Code): string[] =>
  code.valuesIn(code.text.replace(NAMING, '')).filter((value) => typeof value === 'string');

/** When no failure says where its test is: those named like a changed file, or all of a small suite. */
function likelyTests(listing: readonly string[], changes: readonly FileChange[], policy: Policy): string[] {
  const tests = listing.filter((path) => policy.isTest(path) && syntaxOf(path) !== TEXT);
  const stems = changes.map(({ path }) => baseName(path).replace(/\..*/, '').toLowerCase());
  return tests.length <= MAX_FILES
    ? tests
    : tests.filter((path) => stems.some((stem) => baseName(path).toLowerCase().includes(stem)));
}

function fixturesNamed(value: Value, test: string): string[] {
  if (typeof value !== 'string' || !/^[\w./-]+\.(?:json|ya?ml|csv|txt|toml)$/.test(value)) return [];
  const folder = posix.dirname(test);
  return [folder, `${folder}/fixtures`, `${folder}/testdata`, `${folder}/data`, '.']
    .map((home) => posix.join(home, value))
    .filter((path) => !path.startsWith('..'));
}
