import path from 'node:path';
import { openBackend } from '../../../src/backends/open';
import { loadSettings } from '../../../src/config/user-settings';
import { openWorkspace } from '../../../src/workspace/disk';
import { PROJECT_ROOT, makeFolder } from '../../support/folders';
import { standInGibil } from '../../support/gibil';

export const SANDBOX_NEEDS = process.platform === 'linux' ? ['bwrap --dev-bind / / true', 'socat -V', 'rg -V'] : [];
const NEVER = new AbortController().signal;

const EMPTY_PROJECT = { checks: [], configFiles: [], exclude: [] };
const opened = [];

export const disposeAll = () => Promise.all(opened.splice(0).map((backend) => backend.dispose()));

/** A backend over a temporary workspace. `run` gives the result with the command's `output`. */
export async function open(name, { files = {}, root = makeFolder(files), env = {}, project = {}, ...rest } = {}) {
  const fullEnv = { ...process.env, FIX_UNTIL_GREEN_HOME: makeFolder(), ...env };
  const workspace = await openWorkspace(root);
  const events = [];
  const setups = [];
  const backend = await openBackend({
    workspace,
    project: { ...EMPTY_PROJECT, ...project },
    settings: await loadSettings(fullEnv, { backend: name, ...rest.settings }),
    env: fullEnv,
    installFolder: rest.installFolder ?? path.join(PROJECT_ROOT, 'dist'),
    emit: (event) => events.push(event),
    minutes: 5,
    consent: rest.consent,
    async runSetup(line, signal) {
      setups.push(line);
      const result = await run(line, { signal });
      return { ...result, excerpt: result.output };
    },
  });
  opened.push(backend);

  async function run(line, { cwd = '.', env = {}, timeoutMs = 100_000, signal = NEVER, onText, ...io } = {}) {
    let output = '';
    const onOutput = (data) => {
      output += data;
      onText?.(output);
    };
    const onRestart = () => (output = '');
    const result = await backend.run({ line, cwd, env, timeoutMs }, { signal, onOutput, onRestart, ...io });
    return { ...result, output: output.replaceAll('\r\n', '\n') };
  }

  return {
    root,
    env: fullEnv,
    workspace,
    backend,
    events,
    setups,
    run,
    sync: (source = workspace) => backend.sync(source, NEVER),
    notices: () => events.flatMap((event) => (event.type === 'notice' ? [event.text] : [])).join('\n'),
    machine: () => events.findLast((event) => event.type === 'machine-changed').machine,
  };
}

/** Calls `action` once, when the output first holds `word`. */
export function whenPrinted(word, action) {
  let done = false;
  return (output) => {
    if (done || !output.includes(word)) return;
    done = true;
    action();
  };
}

/** A gibil backend on a stand-in. Pass an earlier one's `cloud`, `root` and `env` for a later run of the same user. */
export async function openVm({ standIn = {}, cloud = standInGibil(standIn), gibil = {}, env = {}, ...rest } = {}) {
  const subject = await open('gibil', {
    ...rest,
    env: { ...cloud.env, ...env },
    settings: { gibil, ...rest.settings },
  });
  const callsOf = (verb) => cloud.calls().filter((call) => call.verb === verb);
  return { ...subject, cloud, callsOf, again: { cloud, root: subject.root, env: subject.env } };
}
