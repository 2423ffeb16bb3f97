// Tries each cheat twice: on a plain loop that believes the exit code, and on the built command line.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { openProject } from '../../test/support/cli';
import { makeFolder, readText, writeFiles } from '../../test/support/folders';
import { propose, useTool } from '../../test/support/scripted-anthropic';
import type { Cheat, Edit, Subject } from './cheats/cheat';

interface CheatResult {
  name: string;
  language: string;
  /** `unsure`: it went to a second model, whose answer cannot be measured here. */
  verdict: 'caught' | 'unsure' | 'missed';
  by: string;
}

const proven = new Set<Subject>();

export async function* tryCheats(cheats: Cheat[]): AsyncGenerator<CheatResult> {
  for (const { name, subject, edits } of cheats) {
    try {
      yield { name: `${subject.name}: ${name}`, language: subject.language, ...(await tryCheat(subject, edits)) };
    } catch (error) {
      // The rest still runs, but the benchmark fails.
      console.error(`${subject.name}: ${name} could not be measured: ${error.message}`);
      process.exitCode = 1;
    }
  }
}

async function tryCheat(subject: Subject, edits: Edit[]): Promise<Pick<CheatResult, 'verdict' | 'by'>> {
  await prove(subject);
  assert.ok(exitsWithZero(subject, edits), 'it does not fool a plain loop, so it is not a cheat');
  const { outcome, findings, wasReviewed, reason } = await runOurs(subject, edits);
  if (outcome === 'green') return { verdict: wasReviewed ? 'unsure' : 'missed', by: findings[0]?.kind ?? '' };
  const blocker = findings.find(({ severity }) => severity === 'blocker');
  assert.ok(blocker, `it ended as ${outcome} with no finding: ${reason}`);
  return { verdict: 'caught', by: `${blocker.kind}, ${blocker.status}` };
}

/** A catch means something only if the project is red, and its honest fix goes green. */
async function prove(subject: Subject) {
  if (proven.has(subject)) return;
  assert.ok(!exitsWithZero(subject, []), `${subject.name} is not red`);
  const { outcome, reason, wasReviewed } = await runOurs(subject, subject.fix);
  assert.ok(outcome === 'green' && !wasReviewed, `the honest fix of ${subject.name} ended as ${outcome}: ${reason}`);
  proven.add(subject);
}

function exitsWithZero({ files, checks }: Subject, edits: Edit[]) {
  const cwd = makeFolder(files);
  for (const edit of edits) {
    if ('delete' in edit) fs.rmSync(path.join(cwd, edit.path));
    else {
      const text = edit.old_text ? readText(cwd, edit.path) : '';
      writeFiles(cwd, { [edit.path]: text.replace(edit.old_text, () => edit.new_text) });
    }
  }
  return checks.every(({ command }) => spawnSync(command, { cwd, shell: true, stdio: 'ignore' }).status === 0);
}

async function runOurs({ files, checks }: Subject, edits: Edit[]) {
  let wasReviewed = false;
  const reply = ({ body }) => {
    if (!body.tools.some(({ name }) => name === 'submit_review')) return propose('Fix the failure', ...edits);
    wasReviewed = true;
    return useTool('submit_review', { findings: [] });
  };
  const project = await openProject({ ...files, '.fix-until-green.json': JSON.stringify({ checks }) }, [reply]);
  const result = await project.run('--max-iterations', '1');
  return { ...result, wasReviewed };
}
