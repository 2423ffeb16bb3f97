import { readFile } from 'node:fs/promises';
import { isAbsolute, relative, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SettingsLayer } from '../config/settings';
import { wordsOf } from '../config/simple-command';
import type { RunRequest } from '../engine/run';
import { messageOf, UserError } from '../events/errors';
import type { ApprovalMode, BackendName, ProviderName, WorkflowName } from '../events/events';
import { LOCAL_SHELL } from '../shell/shell';

export interface RunOptions {
  cwd: string;
  json?: boolean;
  workflow?: WorkflowName;
  goal?: string;
  log?: string;
  pin?: string[];
  approve?: ApprovalMode;
  maxIterations?: number;
  maxMinutes?: number;
  maxCost?: number;
  model?: string;
  provider?: ProviderName;
  endpoint?: string;
  review?: boolean;
  check?: string[];
  only?: string[];
  pick?: boolean;
  editable?: string[];
  allow?: string[];
  allowCommand?: string[];
  message?: string;
  fixFlaky?: boolean;
  refactor?: boolean;
  minimize?: boolean;
  backend?: BackendName;
  rehearse?: boolean;
  candidates?: number;
  vm?: string;
  keepVm?: boolean;
  dryRun?: boolean;
  branch?: string;
  commit?: 'each' | 'green';
}

const FIX_FLAKY = ['--fix-flaky', 'fix flaky tests too; a fix must pass five times in a row'] as const;

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function commandPrefix(value: string, earlier?: string[]): string[] {
  if (!wordsOf(value, LOCAL_SHELL))
    throw new InvalidArgumentError('Give the first words of one command, such as "npm install".');
  return repeatable(value, earlier);
}

function amount(value: string): number {
  if (!/^\d*\.?\d+$/.test(value)) throw new InvalidArgumentError('Give a number, 0 or more.');
  return Number(value);
}

export function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number, 0 or more.');
  return Number(value);
}

export function addBackendOptions(command: Command): Command {
  return command
    .optionsGroup('Where checks run:')
    .addOption(
      new Option('--backend <name>', 'run the checks on this machine, in a sandbox or on a gibil VM').choices([
        'local',
        'sandbox',
        'gibil',
      ]),
    )
    .option('--vm <name>', 'use this gibil VM of yours, and never destroy it')
    .option('--keep-vm', 'leave the new VM running for the next run');
}

/** What `run` and `ci` both take. */
export function addRepairOptions(command: Command): Command {
  addBackendOptions(command)
    .option('--rehearse', 'on a VM, try patches there first and offer only one that passes')
    .option('--candidates <n>', 'make n attempts on n VMs, and offer the smallest that passes', count)
    .optionsGroup('What to fix:')
    .option('--goal <text>', 'what you want, in your own words')
    .option('--log <file>', 'the log of a failed CI job, for the model to read')
    .option('--pin <path>', 'always send this file, folder or path:10-20 (repeatable)', repeatable)
    .option('--check <name>', "fix only this check's failures (repeatable)", repeatable)
    .option('--only <path|test>', 'fix only failures in this path or with this name (repeatable)', repeatable)
    .option('--editable <glob>', 'let the model edit only these paths (repeatable)', repeatable)
    .option('--minimize', 'after several patches, drop the changes that the checks do not need');
  return addModelOptions(command);
}

function addModelOptions(command: Command): Command {
  return command
    .optionsGroup('Budget and model:')
    .option('--max-iterations <n>', 'stop after this many proposed patches (default: 8)', count)
    .option('--max-minutes <n>', 'stop after this long, not counting waits for you (default: 30)', amount)
    .option('--max-cost <usd>', 'stop once the model has cost this much (default: 2)', amount)
    .option('--model <id>', 'the model to ask')
    .addOption(
      new Option('--provider <name>', 'whose API to use').choices([
        'anthropic',
        'openai',
        'bedrock',
        'vertex',
        'foundry',
      ]),
    )
    .option('--endpoint <url>', "the API's address, such as a local Ollama's")
    .option('--review', 'have a second reader read every fix (the default)')
    .option('--no-review', 'do without the second reader');
}

function addPermissionOptions(command: Command): Command {
  const approve = new Option('--approve <mode>', 'ask about each change, or only those with a warning (default: ask)');
  return command
    .optionsGroup('Approval and permissions:')
    .addOption(approve.choices(['ask', 'auto']))
    .option('--allow <glob>', 'let the model edit these protected paths, such as tests (repeatable)', repeatable)
    .option(
      '--allow-command <prefix>',
      'let the model run commands that start with these words (repeatable)',
      commandPrefix,
    );
}

export function addResumeOptions(command: Command): Command {
  command
    .optionsGroup('What to do:')
    .option('--message <text>', 'your answer, a hint, or a change that you want')
    .option('--pin <path>', 'always send this file, folder or path:10-20 (repeatable)', repeatable)
    .option(...FIX_FLAKY);
  return addModelOptions(addPermissionOptions(command));
}

export function addRunOptions(command: Command): Command {
  const workflows = ['fix', 'feature', 'update-tests', 'refactor', 'add-tests'];
  addRepairOptions(command)
    .optionsGroup('What to fix:')
    .option('--pick', 'choose among the failures after the first run')
    .option(...FIX_FLAKY)
    .addOption(
      new Option('--workflow <name>', 'the kind of work to do; most need --goal (default: fix)').choices(workflows),
    )
    .option('--refactor', 'in the feature workflow, tidy the code once it is green');
  return addPermissionOptions(command)
    .optionsGroup('Git:')
    .option('--dry-run', 'print a patch for git apply, and write nothing')
    .option('--branch <name>', 'work on this new branch')
    .addOption(
      new Option('--commit <when>', "commit the run's own changes, after each patch or once it is green").choices([
        'each',
        'green',
      ]),
    );
}

export function settingsFrom(options: RunOptions): SettingsLayer {
  const { provider, model, endpoint, approve: approval, backend, rehearse, vm: server, keepVm: keep } = options;
  return { provider, model, endpoint, approval, backend, rehearse, gibil: { server, keep } };
}

export async function requestFrom(options: RunOptions): Promise<RunRequest> {
  const { goal, review, fixFlaky, refactor, minimize, candidates, dryRun, branch, commit } = options;
  const root = resolve(options.cwd);
  const inWorkspace = (paths?: string[]): string[] | undefined =>
    paths?.map((path) => (isAbsolute(path) ? relative(root, path).replaceAll('\\', '/') : path.replace(/^\.\//, '')));
  return {
    ...{ root, goal, review, fixFlaky, refactor, minimize, candidates, dryRun, branch, commit },
    workflow: options.workflow ?? 'fix',
    checks: options.check,
    only: inWorkspace(options.only),
    editable: inWorkspace(options.editable),
    allow: inWorkspace(options.allow),
    allowCommands: options.allowCommand,
    settings: settingsFrom(options),
    pickFailures: options.pick,
    budget: { iterations: options.maxIterations, minutes: options.maxMinutes, costUsd: options.maxCost },
    ciLog: options.log === undefined ? undefined : await readLog(options.log),
  };
}

function readLog(file: string): Promise<string> {
  return readFile(file, 'utf8').catch((error: unknown) => {
    throw new UserError(`The log cannot be read (${messageOf(error)}); give --log the path of a text file.`);
  });
}
