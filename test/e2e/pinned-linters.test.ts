import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertOutcome, openProject } from '../support/cli';
import { commitAll } from '../support/folders';
import { useTool } from '../support/scripted-anthropic';

/** An environment whose tests pass, and whose formatter finds fault with old.py. */
const PYTHON = `#!/bin/sh
case "$*" in
  *pytest*) echo '1 passed in 0.01s' ;;
  *format*) echo 'Would reformat: old.py'; exit 1 ;;
esac
`;

async function projectWith(installed) {
  const files = {
    '.gitignore': '.venv\n',
    'pytest.ini': '',
    'pyproject.toml': '[tool.ruff.format]\n',
    '.pre-commit-config.yaml': 'repos:\n- repo: hooks\n  rev: v0.6.9\n  hooks:\n  - id: ruff-format\n',
    'old.py': 'a = 1\n',
    '.venv/pyvenv.cfg': 'version = 3.11.7\n',
    '.venv/bin/python': PYTHON,
    '.venv/bin/ruff': '',
    [`.venv/lib/python3.11/site-packages/ruff-${installed}.dist-info/METADATA`]: '',
  };
  const project = await openProject(files, [useTool('ask_human', { question: 'What now?' })]);
  fs.chmodSync(path.join(project.root, '.venv/bin/python'), 0o755);
  project.write({ 'new.py': 'b = 2\n' });
  commitAll(project.root);
  return project;
}

describe('a formatter that a hook pins', () => {
  it('is left out where another release fails only in old files', async () => {
    const result = await (await projectWith('0.9.0')).run();
    assertOutcome(result, 'green');
    assert.match(JSON.stringify(result.notChecked), /fails with ruff 0\.9\.0.* pins 0\.6\.9/);
  });

  it('is believed where it is that release', async () => {
    assertOutcome(await (await projectWith('0.6.2')).run(), 'needs-human');
  });

  it('is believed in a file that the user has changed', async () => {
    const project = await projectWith('0.9.0');
    project.write({ 'old.py': 'a=1\n' });
    assertOutcome(await project.run(), 'needs-human');
  });
});
