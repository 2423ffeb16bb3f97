// Runs the main job on a temporary copy of examples/cart: in VS Code if `code` is on PATH, else in this terminal.
// Arguments go to `fix-until-green run`, so `npm run demo -- --approve auto` stays in the terminal and asks nothing.
// With no terminal attached, nobody could answer, so that is what it does.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { PROJECT_ROOT, makeFolder } from '../test/support/folders';
import { scriptAnthropic } from '../test/support/scripted-anthropic';
import { copyExample, replyFor } from './example';

const flags = process.argv.slice(2);
const attended = process.stdin.isTTY && process.stderr.isTTY;
const approvesItself = !attended && !flags.some((flag) => flag.startsWith('--approve'));
const folder = copyExample();
const scripted = !process.env.ANTHROPIC_API_KEY;
const env = { ...process.env, ...(scripted && (await scriptedModel())) };

console.error(`Working on a copy of examples/cart, which is removed afterwards: ${folder}`);
console.error(
  scripted
    ? 'ANTHROPIC_API_KEY is not set, so the model’s replies are SCRIPTED. The checks and the diff are real.\n'
    : 'ANTHROPIC_API_KEY is set, so a real model answers, at its usual price.\n',
);
if (approvesItself) console.error('No terminal is attached, so the patch is approved without asking.\n');

const hasEditor =
  attended && !flags.length && spawnSync('code --version', { shell: true, stdio: 'ignore' }).status === 0;
// Ctrl+C reaches the child too. This process stays to remove the copy.
process.on('SIGINT', () => {});
const [exitCode] = await once(hasEditor ? startEditor() : startTerminal(), 'exit');
process.exit(exitCode ?? 1);

async function scriptedModel() {
  const free = { input_tokens: 0, output_tokens: 0, cost: 0 };
  const script = [(request) => ({ ...replyFor(folder, request), usage: free })];
  const { url } = await scriptAnthropic(script, script);
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'scripted-replies-need-no-key',
    // Beside an address, a token would be taken for its key.
    ANTHROPIC_AUTH_TOKEN: '',
    FIX_UNTIL_GREEN_PROVIDER: 'anthropic',
    FIX_UNTIL_GREEN_MODEL: 'scripted-replies',
    FIX_UNTIL_GREEN_HOME: makeFolder(),
  };
}

function startTerminal() {
  const cli = path.join(PROJECT_ROOT, 'dist/cli.js');
  return spawn(process.execPath, [cli, 'run', ...flags, ...(approvesItself ? ['--approve', 'auto'] : [])], {
    cwd: folder,
    env,
    stdio: 'inherit',
  });
}

/** In a profile of its own, so that it takes this environment and none of the user's settings. */
function startEditor() {
  console.error('In the new window, open Fix Until Green in the activity bar and click its button.');
  console.error('Close the window to end the demo.');
  const profile = makeFolder({ 'User/settings.json': JSON.stringify({ 'workbench.startupEditor': 'none' }) });
  const words = [
    `--extensionDevelopmentPath=${PROJECT_ROOT}`,
    `--user-data-dir=${profile}`,
    `--extensions-dir=${path.join(profile, 'extensions')}`,
    '--disable-workspace-trust',
    '--wait',
    folder,
  ];
  // On Windows `code` is a batch file, which only a shell can start.
  return process.platform === 'win32'
    ? spawn(`code ${words.map((word) => `"${word}"`).join(' ')}`, { env, shell: true, stdio: 'inherit' })
    : spawn('code', words, { env, stdio: 'inherit' });
}
