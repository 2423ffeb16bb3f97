import assert from 'node:assert/strict';
import { Briefer } from '../../../src/context/briefing';
import { runReadTool } from '../../../src/context/read-tools';
import { Reader } from '../../../src/context/reader';
import { openWorkspace } from '../../../src/workspace/disk';
import { createMask } from '../../../src/workspace/masking';
import { makeFolder } from '../../support/folders';

export async function readerAt(root: string, { hidden = [], env = {}, signaturesOnly = undefined } = {}) {
  const workspace = await openWorkspace(root);
  const mask = await createMask(workspace, { exclude: [], env });
  return new Reader(workspace, { hidden, mask, env: { HOME: makeFolder(), ...env }, signaturesOnly });
}

export const readerOf = (files, options?) => readerAt(makeFolder(files), options);

export const use = (reader, name: string, input: unknown, signal = new AbortController().signal) =>
  runReadTool({ type: 'tool-call', id: 'call', name, input }, reader, signal);

export const failure = (file: string | undefined, line: number | undefined, more = {}) => ({
  id: `${file}:${line}`,
  kind: 'test',
  name: 'it works',
  message: 'not equal',
  file,
  line,
  ...more,
});

export const failing = (failures, more = {}) => [
  { name: 'unit', command: 'run-tests', cwd: '.', status: 'failed', failures, ...more },
];

/** The first briefing in a new project, with the paths of its items. */
export async function briefOn(files, situation, options?) {
  const reader = typeof files === 'string' ? await readerAt(files, options) : await readerOf(files, options);
  const briefing = await new Briefer(reader).brief({ failing: [], pins: [], ...situation });
  return { ...briefing, paths: briefing.items.map((item) => item.path) };
}

export function assertHas(text: string, ...parts: string[]) {
  for (const part of parts) assert.ok(text.includes(part), `no ${JSON.stringify(part)} in:\n${text.slice(0, 4000)}`);
}

export function assertLacks(text: string, ...parts: string[]) {
  for (const part of parts) assert.ok(!text.includes(part), `${JSON.stringify(part)} is in:\n${text.slice(0, 4000)}`);
}

/** Unrelated functions, to make a file too large to send whole. */
export const filler = (count: number, prefix = 'other') =>
  Array.from(
    { length: count },
    (_, n) => `function ${prefix}${n}(value) {\n  const scaled = value * ${n};\n  return scaled + ${n} * 1000;\n}\n`,
  ).join('\n');
