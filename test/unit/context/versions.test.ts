import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { watchVersions } from '../../../src/context/versions';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder, writeFiles } from '../../support/folders';

const NODE = `node ${process.versions.node}`;
const OWN_PATH = path.dirname(process.execPath);
const watch = async (root, commands, PATH = OWN_PATH) => {
  const checks = [commands].flat().map((check, n) => ({
    name: `c${n}`,
    cwd: '.',
    env: {},
    heldOut: [],
    ...(check.command ? check : { command: check }),
  }));
  return watchVersions(checks, await openWorkspace(root), { PATH });
};
const versionsOf = async (...given) => (await watch(...given))();
const virtualenv = (at, python, pytest) => ({
  [`${at}/pyvenv.cfg`]: `version = ${python}.4\n`,
  [`${at}/bin/python`]: '',
  [`${at}/bin/pytest`]: '',
  [`${at}/lib/python${python}/site-packages/pytest-${pytest}.dist-info/METADATA`]: '',
});

describe('the versions that a check gets', () => {
  const jest = (version) => ({
    'package.json': '{"scripts":{"test":"jest"}}',
    'node_modules/jest/package.json': `{"version":"${version}"}`,
  });

  it('are those of Node and the installed runner, as it is now', async () => {
    const root = makeFolder(jest('29.7.0'));
    const versions = await watch(root, 'npm test');
    assert.deepEqual(await versions(), [NODE, 'jest 29.7.0']);
    writeFiles(root, jest('30.0.1'));
    assert.deepEqual(await versions(), [NODE, 'jest 30.0.1']);
  });

  it("follow the command and the check's PATH into a virtual environment", async () => {
    const root = makeFolder({ ...virtualenv('.venv', '3.12', '8.3.2'), ...virtualenv('old', '3.9', '6.2.5') });
    for (const command of [
      '.venv/bin/python -m pytest',
      '.venv/bin/pytest -q',
      'uv run pytest',
      'uv run python -m pytest',
    ])
      assert.deepEqual(await versionsOf(root, command), ['python 3.12.4', 'pytest 8.3.2'], command);
    assert.deepEqual(await versionsOf(root, ['.venv/bin/pytest', { command: 'pytest', env: { PATH: 'old/bin' } }]), [
      'python 3.12.4 (c0)',
      'pytest 8.3.2 (c0)',
      'python 3.9.4 (c1)',
      'pytest 6.2.5 (c1)',
    ]);
  });

  it('are left unsaid where the command may get others', async () => {
    const root = makeFolder({ ...jest('29.7.0'), ...virtualenv('.venv', '3.12', '8.3.2') });
    const commands = [
      'docker run app npm test',
      'nvm use 18 && npm test',
      'PATH=$TOOLS:$PATH node a.js',
      'npx -p node@18 node a.js',
      'uv run --python 3.9 pytest',
      'tox',
      { command: 'npm test', heldOut: ['a'] },
    ];
    for (const command of commands) assert.deepEqual(await versionsOf(root, command), [], JSON.stringify(command));
  });

  it("never come from starting the repository's program, or a launcher", async () => {
    const [root, tools] = [makeFolder(), makeFolder()];
    const trace = path.join(tools, 'started');
    for (const folder of [root, tools])
      fs.writeFileSync(path.join(folder, 'node'), `#!/bin/sh\necho > ${trace}\necho v1.2.3\n`, { mode: 0o755 });
    assert.deepEqual(await versionsOf(root, ['./node a.js', 'node a.js'], tools), []);
    assert.equal(fs.existsSync(trace), false);
  });
});
