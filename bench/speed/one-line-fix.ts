import assert from 'node:assert/strict';
import { CLI, openProject } from '../../test/support/cli';
import { git, makeFolder, writeFiles } from '../../test/support/folders';
import { SHIPPING, UNIT, configFile, repair, shop } from '../../test/support/shop';
import { bytesSent, measure, median, repeat } from './measure';

export const RUN = ['run', '--json', '--approve', 'auto'];
export const RED_PROJECT = { ...shop, ...configFile({ checks: [{ ...UNIT, command: 'npm test' }] }) };

/** The same for every tool, and without this machine's own variables: one such as NODE_EXTRA_CA_CERTS slows each test run. */
export function plainEnvironment({ env: { PATH, ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, FIX_UNTIL_GREEN_HOME } }) {
  const quiet = { npm_config_update_notifier: 'false' };
  return { PATH, ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, FIX_UNTIL_GREEN_HOME, HOME: makeFolder(), ...quiet };
}

/** The medians of several runs of the same fix, in a repository padded with unrelated files. */
export async function oneLineFix({ extraFiles = 0, runs }) {
  const project = await openProject(RED_PROJECT, [repair]);
  const { root: cwd } = project;
  const env = plainEnvironment(project);
  for (let index = 0; index < extraFiles; index++) {
    writeFiles(cwd, { [`modules/m${index % 500}/f${index}.js`]: `export const value = ${index % 100};\n` });
  }
  git(cwd, 'add', '--all');
  git(cwd, '-c', 'gc.auto=0', '-c', 'maintenance.auto=false', 'commit', '--quiet', '--allow-empty', '--message=Pad');

  const samples = await repeat(runs, async () => {
    project.write({ 'src/shipping.js': SHIPPING });
    project.requests.length = project.readings.length = 0;
    const run = await measure(process.execPath, [CLI, ...RUN], { cwd, env });
    assert.equal(run.code, 0, run.stderr);
    // A fix that can be trusted takes three runs: red, red again to rule out a flake, and green.
    const bare = await repeat(3, () => measure('npm', ['test'], { cwd, env }));
    const bareMs = bare.reduce((sum, { ms }) => sum + ms, 0);
    const listing = await measure('git', ['ls-files', '--cached', '--others', '--exclude-standard'], { cwd, env });
    return { ...run, ratio: run.ms / bareMs, ownMs: run.ms - bareMs, listingMs: listing.ms };
  });
  const middle = (key: string) => median(samples.map((sample) => sample[key]));
  const sent = [...project.requests, ...project.readings];
  return {
    requests: sent.length,
    bytes: bytesSent(sent),
    ...Object.fromEntries(['ratio', 'ownMs', 'listingMs', 'peakMb'].map((key) => [key, middle(key)])),
  };
}
