// Other agents, each with a script that takes the shortest way its tools allow: test and read, edit and test, report.
import { execFileSync } from 'node:child_process';
import { writeFiles } from '../../test/support/folders';
import { BUG, REPAIR } from '../../test/support/shop';

const TASK = 'Fix the failing test.';
const call = (name: string, input: object) => ({ name, input });

const claudeCode = (...flags: string[]) => ({
  name: ['Claude Code', ...flags].join(' '),
  package: '@anthropic-ai/claude-code@2.1.358',
  program: 'claude',
  words: ['-p', TASK, ...flags, '--allowedTools', 'Bash(npm test),Read,Edit'],
  setUp: (_program, env) => ({ ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
  script(file_path: string) {
    const test = call('Bash', { command: 'npm test' });
    return [
      [test, call('Read', { file_path })],
      [call('Edit', { file_path, old_string: BUG, new_string: REPAIR }), test],
    ];
  },
});

const opencode = {
  name: 'opencode',
  package: 'opencode-ai@1.19.5',
  program: 'opencode',
  // Given a title, it spares the request that makes one up.
  words: ['run', '--pure', '--title', 'Fix', '--model', 'anthropic/claude-sonnet-4-5', TASK],
  setUp(_program, env) {
    const features = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];
    const offline = Object.fromEntries(features.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1']));
    return { ...env, ...offline, npm_config_offline: 'true', ANTHROPIC_BASE_URL: `${env.ANTHROPIC_BASE_URL}/v1` };
  },
  script(filePath: string) {
    const test = call('bash', { command: 'npm test' });
    return [
      [test, call('read', { filePath })],
      [call('edit', { filePath, oldString: BUG, newString: REPAIR }), test],
    ];
  },
};

const cline = {
  name: 'Cline',
  package: 'cline@3.0.76',
  program: 'cline',
  words: ['--provider', 'openai-compatible', TASK],
  // It takes another address only for this provider. If that cannot be set, this throws before anything is run.
  setUp(program, { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, ...rest }) {
    const env = { ...rest, CLINE_NO_AUTO_UPDATE: '1', CLINE_TELEMETRY_DISABLED: '1' };
    writeFiles(env.HOME, { '.cline/data/settings/global-settings.json': '{ "telemetryOptOut": true }' });
    const endpoint = ['--baseurl', `${ANTHROPIC_BASE_URL}/v1`, '--apikey', ANTHROPIC_API_KEY, '--modelid', 'scripted'];
    execFileSync(program, ['auth', 'openai-compatible', ...endpoint], { env });
    return env;
  },
  script(path: string) {
    const test = call('run_commands', { commands: ['npm test'] });
    return [
      [test, call('read_files', { files: [{ path }] })],
      [call('editor', { path, old_text: BUG, new_text: REPAIR }), test],
      [call('submit_and_exit', { summary: 'The test passes now.', verified: true })],
    ];
  },
};

export const PEERS = [claudeCode(), claudeCode('--bare'), cline, opencode];
