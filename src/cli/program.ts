import { Command, Option } from 'commander';
import { version } from '../../package.json';
import type * as History from './history-commands';
import { resumeCommand, runCommand } from './run-command';
import {
  addBackendOptions,
  addRepairOptions,
  addResumeOptions,
  addRunOptions,
  count,
  repeatable,
  type RunOptions,
} from './run-options';

const ABOUT =
  'Runs your tests and lint, has a model propose patches that you approve change by change, and repeats until the ' +
  "checks really pass. Running it in a folder means trusting that folder's commands.";

const GETTING_STARTED = `
To start:
  export ANTHROPIC_API_KEY=...
  fix-until-green run                   fix what fails; checks are detected
  fix-until-green run --only test/a.js  fix one file's tests only
  fix-until-green resume last           carry on, with an answer or a grant
  fix-until-green restore last --to 0   take it back, keeping your own edits

Exit codes: 0 green or fixed, 1 not green, 2 an error, 130 stopped.`;

const RESULT_FOLDER = 'fix-until-green-result';

const history = (): Promise<typeof History> => import('./history-commands');

/** The commands and their flags. `exit` gets the exit code of the one that ran. */
export function createProgram(exit: (code: number) => void): Command {
  const program = new Command('fix-until-green').description(ABOUT).version(version).exitOverride();
  program.addHelpText('after', GETTING_STARTED).enablePositionalOptions();

  function define(
    parent: Command,
    usage: string,
    description: string,
    run: (...given: never[]) => Promise<number>,
  ): Command {
    return parent
      .command(usage)
      .description(description)
      .option('--cwd <dir>', 'the project folder', '.')
      .option('--json', 'print one JSON object on stdout')
      .action(async (...given: unknown[]) => exit(await run(...(given as never[]))));
  }

  addRunOptions(define(program, 'run', 'run the checks, and fix what fails', runCommand));

  addResumeOptions(define(program, 'resume <run>', 'carry on a run that has ended (its id, or "last")', resumeCommand));

  define(
    program,
    'checks',
    'list what a run would check, what else it could, and what no check covers',
    async (options) => (await import('./checks-command')).checksCommand(options),
  );

  define(
    program,
    'restore <run>',
    'put the files back to a checkpoint of a run (its id, or "last")',
    async (run, options) => (await history()).restoreCommand(run, options),
  )
    .requiredOption('--to <n>', 'the checkpoint to go to; 0 is the state before the run', count)
    .option('--file <path...>', 'restore only these files')
    .option('--force', 'overwrite your later edits where they overlap');
  define(program, 'history', 'list past runs, with success rate, time and cost', async (options) =>
    (await history()).historyCommand(options),
  );
  define(program, 'show <run>', 'replay a run, with every prompt, patch, command and approval', async (run, options) =>
    (await history()).showCommand(run, options),
  ).option('--report', 'print its report as Markdown instead');
  define(program, 'delete <run>', 'delete a stored run and its checkpoints', async (run, options) =>
    (await history()).deleteCommand(run, options),
  );

  const ci = define(
    program,
    'ci',
    'repair a failed CI build unattended, and write a patch and a report',
    async (options) => (await import('./ci-commands')).ciCommand(options),
  )
    .option('--out <dir>', 'where to write fix.patch, report.md and result.json', RESULT_FOLDER)
    .option('--allow-forks', 'repair a build from a fork too');
  addRepairOptions(ci);
  define(ci, 'publish', 'in a separate job, open a draft pull request with the fix', async (options) =>
    (await import('./ci-commands')).publishCommand(options),
  )
    .option('--from <dir>', 'the folder that "ci" wrote', RESULT_FOLDER)
    .addOption(new Option('--forge <name>', 'where the repository is hosted').choices(['github', 'gitlab']))
    .option('--repo <name>', 'the repository, as owner/name or a GitLab project id')
    .option('--base <branch>', 'the branch that failed')
    .option('--api-url <url>', "the address of your own GitLab, or of your own GitHub's API")
    .option('--allow-forks', 'publish for a build from a fork too');

  const mcp = program
    .command('mcp')
    .description('let another agent run the checks and get the verdict, as an MCP server on stdio');
  addBackendOptions(mcp.option('--cwd <dir>', 'the project folder', '.'))
    .option('--allow <glob>', 'protected paths that the agent may change (repeatable)', repeatable)
    .action(async (options: RunOptions) => (await import('./mcp-command')).mcpCommand(options));
  return program;
}
