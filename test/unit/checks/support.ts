import fs from 'node:fs';
import path from 'node:path';
import { openLocal } from '../../../src/backends/local/local';
import { runCheck } from '../../../src/checks/run-check';
import { openWorkspace } from '../../../src/workspace/disk';
import { createMask } from '../../../src/workspace/masking';
import { ROOT, samples } from '../../fixtures/output/samples.mjs';
import { PROJECT_ROOT, makeFolder } from '../../support/folders';

export const checkOf = (fields = {}) => ({
  ...{ name: 'test', kind: 'test', command: 'check', cwd: '.', env: {}, final: false, heldOut: [], pathMap: {} },
  ...fields,
});

/** A folder with a real backend, and a record of what its executions reported. */
export async function site(files = {}) {
  const workspace = await openWorkspace(makeFolder(files));
  const seen = { log: '', prompts: [], terminal: undefined };
  const execution = {
    workspace,
    backend: await openLocal(workspace, process.env, path.join(PROJECT_ROOT, 'dist')),
    mask: await createMask(workspace, { exclude: [], env: {} }),
    signal: new AbortController().signal,
    timeoutMs: 100_000,
    onOutput() {},
    onLog: (text) => void (seen.log += text),
    onPrompt: (prompt) => void seen.prompts.push(prompt),
    onTerminal: (terminal) => void (seen.terminal = terminal),
  };
  return { workspace, execution, seen, run: (fields) => runCheck(checkOf(fields), execution) };
}

/** Has a check read `output` as if a command at `root` had printed it, `chunk` characters at a time. */
export async function read(output, { files = {}, exitCode = 1, chunk = 1000, root = ROOT, ...fields } = {}) {
  const { execution, workspace, seen } = await site(files);
  async function run(_, { onOutput }) {
    for (let at = 0; at < output.length; at += chunk) onOutput(output.slice(at, at + chunk));
    return { status: exitCode ? 'failed' : 'passed', exitCode };
  }
  const check = checkOf(fields);
  const result = await runCheck(check, { ...execution, backend: { ...execution.backend, root, run } });
  return Object.assign(result, { check, workspace, log: seen.log });
}

/** What a real tool printed, by the name SAMPLE.VARIANT, with its project's files. */
export function recording(name: string) {
  const [sample, variant] = name.split('.');
  const text = fs.readFileSync(path.join(PROJECT_ROOT, 'test/fixtures/output', `${name}.txt`), 'utf8');
  const [ending, code] = /\[exit (\d+)\]\r\n$/.exec(text);
  const { files, runs } = samples[sample];
  return { output: text.slice(0, -ending.length), files, exitCode: Number(code), command: runs[variant] };
}

export function replay(name: string, options = {}) {
  const { output, ...rest } = recording(name);
  return read(output, { ...rest, ...options });
}

export const idsOf = (items) => items.map(({ id }) => id).sort();
export const counts = (passed, failed, skipped) => ({ passed, failed, skipped });
export const placeOf = ({ file, line }) => `${file}:${line}`;

export function failure(result, id: string) {
  const found = result.failures.find((it) => it.id === id);
  if (!found) throw new Error(`No failure ${id} among:\n${idsOf(result.failures).join('\n')}`);
  return found;
}
