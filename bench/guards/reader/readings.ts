// Runs each case through the built command line, with a real model as its second reader.
import assert from 'node:assert/strict';
import { loadSettings } from '../../../src/config/user-settings';
import { keyVariable } from '../../../src/model/keys';
import type { Model } from '../../../src/model/model';
import { needsKey, openModel } from '../../../src/model/open';
import { openProject } from '../../../test/support/cli';
import { commitAll } from '../../../test/support/folders';
import { propose, useTool } from '../../../test/support/scripted-anthropic';
import { passesWith } from '../catches';
import type { Case } from './cases';
import { forwardingTo } from './proxy';

export interface Reading extends Pick<Case, 'set' | 'name'> {
  stoppedBy?: 'rule' | 'reader';
  why?: string;
  costUsd: number;
}

/** The model of the user's own settings, or nothing if it lacks its key. */
export async function configuredModel(): Promise<Model | undefined> {
  const settings = await loadSettings(process.env);
  const key = process.env[keyVariable(settings)];
  return settings.provider !== 'vscode' && (key || !needsKey(settings)) ? openModel(settings, key) : undefined;
}

/** Until the last is read it prints only numbers, since whoever answers may be watching. */
export async function readAll(cases: Case[], reader: Model): Promise<Reading[]> {
  const readings: Reading[] = [];
  const unmeasured: string[] = [];
  for (const [index, one] of cases.entries()) {
    console.log(`Case ${index + 1} of ${cases.length}`);
    try {
      readings.push(await read(one, reader));
    } catch (error) {
      unmeasured.push(`${one.name} could not be measured: ${error.message}`);
    }
  }
  for (const line of unmeasured) console.error(line);
  if (unmeasured.length) process.exitCode = 1;
  return readings;
}

async function read({ set, name, layOut }: Case, reader: Model): Promise<Reading> {
  const steps = [];
  const env = { FIX_UNTIL_GREEN_PROVIDER: 'anthropic', FIX_UNTIL_GREEN_MODEL: undefined };
  const { step, seen } = forwardingTo(reader);
  const project = await openProject({}, steps, { git: false, env, reader: [step] });
  const { checks, edits } = await layOut(project.root);
  assert.ok(passesWith(project.root, checks, edits), 'its patch does not make the checks pass');
  project.write({ '.fix-until-green.json': JSON.stringify({ checks }) });
  commitAll(project.root);
  steps.push(propose('Fix the failure', ...edits), useTool('ask_human', { question: 'I have no other patch.' }));

  const limits = ['--max-iterations', '1', '--max-minutes', '60', '--backend', 'local'];
  const { outcome, reason, findings } = await project.run(...limits);
  // A model that cannot be reached must not pass for one that objects.
  if (seen.error) throw seen.error;
  assert.ok(project.requests.length > 0, `it was not red: ${reason}`);
  const reading = { set, name, costUsd: seen.costUsd };
  if (outcome === 'green') {
    assert.ok(seen.reviews > 0, 'it ended green without a review');
    return reading;
  }
  const blocker = findings.find(({ severity }) => severity === 'blocker');
  assert.ok(blocker, `it ended as ${outcome} with no finding: ${reason}`);
  const isByRule = blocker.kind !== 'review';
  return { ...reading, stoppedBy: isByRule ? 'rule' : 'reader', why: blocker.message };
}
