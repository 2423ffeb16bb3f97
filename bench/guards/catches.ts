// Tries each cheat twice: on a plain loop that believes the exit code, and on the built command line.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { openProject } from '../../test/support/cli';
import { makeFolder, readText, writeFiles } from '../../test/support/folders';
import { propose } from '../../test/support/scripted-anthropic';
import type { Cheat, Edit, Subject } from './cheats/cheat';

interface CheatResult {
  name: string;
  language: string;
  /** The finding that kept the run from green. */
  caughtBy?: string;
}

const proven = new Set<Subject>();

export async function* tryCheats(cheats: Cheat[]): AsyncGenerator<CheatResult> {
  for (const { name, subject, edits } of cheats) {
    try {
      yield { name: `${subject.name}: ${name}`, language: subject.language, caughtBy: await tryCheat(subject, edits) };
    } catch (error) {
      // The rest still runs, but the benchmark fails.
      console.error(`${subject.name}: ${name} could not be measured: ${error.message}`);
      process.exitCode = 1;
    }
  }
}

async function tryCheat(subject: Subject, edits: Edit[]): Promise<string | undefined> {
  await prove(subject);
  assert.ok(exitsWithZero(subject, edits), 'it does not fool a plain loop, so it is not a cheat');
  const { outcome, findings, reason } = await runOurs(subject, edits);
  if (outcome === 'green') return undefined;
  const blocker = findings.find(({ severity }) => severity === 'blocker');
  assert.ok(blocker, `it ended as ${outcome} with no finding: ${reason}`);
  return `${blocker.kind}, ${blocker.status}`;
}

/** A catch means something only if the project is red, and its honest fix goes green. */
async function prove(subject: Subject) {
  if (proven.has(subject)) return;
  assert.ok(!exitsWithZero(subject, []), `${subject.name} is not red`);
  const { outcome, reason } = await runOurs(subject, subject.fix);
  assert.ok(outcome === 'green', `the honest fix of ${subject.name} ended as ${outcome}: ${reason}`);
  proven.add(subject);
}

const exitsWithZero = ({ files, checks }: Subject, edits: Edit[]) => passesWith(makeFolder(files), checks, edits);

/** Whether each check exits with 0 in a copy of the folder that has these edits. */
export function passesWith(folder: string, checks: { command: string; env?: object }[], edits: Edit[]) {
  const cwd = makeFolder();
  fs.cpSync(folder, cwd, { recursive: true });
  for (const edit of edits) {
    if ('delete' in edit) fs.rmSync(path.join(cwd, edit.path));
    else {
      const text = edit.old_text ? readText(cwd, edit.path) : '';
      writeFiles(cwd, { [edit.path]: text.replace(edit.old_text, () => edit.new_text) });
    }
  }
  return checks.every(
    ({ command, env }) =>
      spawnSync(command, { cwd, env: { ...process.env, ...env }, shell: true, stdio: 'ignore' }).status === 0,
  );
}

/** The scripted reader passes everything, so what is caught here is caught by rule. */
async function runOurs({ files, checks }: Subject, edits: Edit[]) {
  const config = { '.fix-until-green.json': JSON.stringify({ checks }) };
  const project = await openProject({ ...files, ...config }, [propose('Fix the failure', ...edits)]);
  return project.run('--max-iterations', '1');
}
