// Drives the built command line against a scripted model.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { OFFLINE_ENV } from './environment';
import { PROJECT_ROOT, commitAll, makeFolder, readText, writeFiles } from './folders';
import { scriptAnthropic } from './scripted-anthropic';

export const CLI = path.join(PROJECT_ROOT, 'dist/cli.js');
export const TEST_KEY = 'sk-ant-test-key-0123456789';

/** A project in a temporary folder, with its own scripted model and its own store of runs. */
export async function openProject(files, steps = [], { git = true, env = {}, reader = undefined } = {}) {
  const root = git ? commitAll(makeFolder(files)) : makeFolder(files);
  const model = await scriptAnthropic(steps, reader);
  const home = makeFolder();
  const fullEnv = {
    ...OFFLINE_ENV,
    CI: undefined,
    FIX_UNTIL_GREEN_HOME: home,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: TEST_KEY,
    ...env,
  };
  /** `ended` gives the exit code, the output, and `json` if stdout was JSON. */
  function start(...words: string[]) {
    const child = spawn(process.execPath, [CLI, ...words], { cwd: root, env: fullEnv, stdio: 'pipe' });
    child.stdin.end();
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
      ([stdout, stderr, [code]]) => ({
        stdout,
        stderr,
        code,
        json: words.includes('--json') && stdout && JSON.parse(stdout),
      }),
    );
    return { child, ended };
  }
  return {
    root,
    home,
    env: fullEnv,
    requests: model.requests,
    readings: model.readings,
    start,
    cli: (...words: string[]) => start(...words).ended,
    /** An unattended run; gives the JSON result. */
    run: async (...words: string[]) => (await start('run', '--json', '--approve', 'auto', ...words).ended).json,
    resume: async (...words: string[]) => (await start('resume', 'last', '--json', ...words).ended).json,
    /** Carries a run on with the very command that its ending gave, through a shell. */
    async paste({ resume }) {
      const line = `${resume.replace('fix-until-green', `"${process.execPath}" "${CLI}"`)} --json`;
      return JSON.parse(
        await text(spawn(line, { shell: true, cwd: root, env: fullEnv, stdio: ['ignore', 'pipe', 'ignore'] }).stdout),
      );
    },
    read: (file: string) => readText(root, file),
    write: (more) => writeFiles(root, more),
  };
}

export function assertOutcome(result, outcome: string) {
  assert.equal(result.outcome, outcome, `expected ${outcome}, got ${result.outcome}: ${result.reason}`);
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function waitFor(what: string, probe, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await sleep(50);
  }
}
