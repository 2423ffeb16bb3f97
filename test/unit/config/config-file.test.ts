import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { loadProject } from '../../../src/config/load';
import { UserError } from '../../../src/events/errors';
import { openWorkspace } from '../../../src/workspace/disk';
import { PROJECT_ROOT, commitAll, makeFolder } from '../../support/folders';
import { commands, configured, load, manifest } from './projects';

const FILE = '.fix-until-green.json';
const unit = { name: 'unit', command: './check' };

describe('the config file', () => {
  it('is read in full', async () => {
    const project = await load({
      'api/a.js': '',
      ...configured({
        checks: [
          { ...unit, cwd: '.\\api\\', env: { CI: '' }, focus: './check {tests}', pathMap: { '/app': './api/' } },
          { name: 'hidden', command: 'node --test', focus: false, heldOut: ['./hidden/**'] },
          { name: 'slow', kind: 'build', command: 'make', when: 'final', timeoutSeconds: 5 },
        ],
        editable: ['src\\**'],
        pinned: ['./docs/a.md:3-9', 'docs/'],
        actions: [{ name: 'codegen', command: './gen', writes: ['gen/**'] }],
        budget: { minutes: 5 },
      }),
    });
    const [first, hidden, slow] = project.checks;
    assert.deepEqual([first.kind, first.cwd, first.env, first.pathMap], ['test', 'api', { CI: '' }, { '/app': 'api' }]);
    assert.deepEqual([first.focus, first.focusIsExplicit, first.final], ['./check {tests}', true, false]);
    assert.deepEqual([hidden.final, hidden.heldOut, hidden.focus], [true, ['hidden/**'], undefined]);
    assert.deepEqual([slow.final, slow.timeoutSeconds], [true, 5]);
    assert.deepEqual(project.editable, ['src/**']);
    assert.deepEqual(project.pinned, [{ path: 'docs/a.md', range: { start: 3, end: 9 } }, { path: 'docs' }]);
    assert.deepEqual(project.actions, [{ name: 'codegen', command: './gen', cwd: '.', writes: ['gen/**'] }]);
    assert.deepEqual([project.source, project.configFiles, project.budget], ['config', [FILE], { minutes: 5 }]);
  });

  it('means the same however it was saved', async () => {
    const text = '\ufeff// ours\r\n{ "checks": [{ "name": "prüfung", "command": "./check", },], /* end */ }\r\n';
    for (const bytes of [Buffer.from(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()])
      assert.deepEqual(await commands({ [FILE]: bytes }), { prüfung: './check' });
  });

  it('leaves the checks to detection unless it lists them', async () => {
    const files = { 'package.json': manifest({ test: 'mocha' }) };
    assert.deepEqual(await commands({ ...files, ...configured({ flaky: ['a'] }) }), { test: 'npm test' });
    assert.deepEqual(await commands({ ...files, ...configured({ checks: [] }) }), {});
  });

  const mistakes = [
    [
      { checks: [{ comand: 'x' }] },
      /unknown key "comand" in checks\[0\]. Did you mean "command"\? checks\[0\].name is missing/,
    ],
    [{ checks: [{ ...unit, timeout: 5 }] }, /Did you mean "timeoutSeconds"/],
    [{ budget: { Cost: 1 } }, /"Cost" in budget. Did you mean "costUsd"/],
    [{ zzzzzzzz: 1 }, /The keys there are extends, checks/],
    [{ endpoint: 'https://example.com' }, /"endpoint" is a personal setting/],
    [{ apiKey: 'secret' }, /"apiKey" is a personal setting/],
    [{ checks: [{ ...unit, kind: 'unit' }] }, /checks\[0\].kind must be "test" or "lint"/],
    [{ checks: [{ ...unit, focus: 'jest' }] }, /focus must hold \{tests\}/],
    [{ checks: [{ ...unit, env: { CI: 1 } }] }, /checks\[0\].env.CI must be a string/],
    [{ checks: [{ ...unit, timeoutSeconds: 1e12 }] }, /must be at most/],
    [{ checks: [{ name: 'unit' }] }, /"unit" runs nothing/],
    [{ checks: [{ ...unit, task: 'a' }] }, /Keep one/],
    [{ checks: [unit, unit] }, /two checks are named "unit"/],
    [{ checks: [{ ...unit, cwd: 'nowhere' }] }, /runs in "nowhere", which is not a folder/],
    [{ pinned: ['a/../../private.txt'] }, /pinned\[0\] must be a relative path/],
    [{ editable: ['C:\\src'] }, /editable\[0\] must be a relative path/],
    [{ protected: ['!src/a.js'] }, /protected\[0\] cannot start with "!"/],
    [{ budget: { iterations: 0 } }, /budget.iterations must be more than 0/],
    [{ exclude: ['src\test'] }, /exclude\[0\] holds a control character/],
    [{ checks: [{ ...unit, command: 'true\0 && false' }] }, /command must not hold a NUL/],
    [{ extends: 3 }, /extends must be a string or a list/],
    [{ extends: './gone.json' }, /extends gone.json, which does not exist/],
    [{ extends: FILE }, /leads back to itself/],
    [[], /the file must be an object/],
    ['{\n  "checks": [\n    {} {}', /:3:8: this is not valid JSON \(comma expected\)/],
    ['{ "checks": [], "checks": [] }', /"checks" is set twice/],
    ['['.repeat(100_000), /nested more than/],
    [' ', /is empty/],
    [Buffer.from('{ "setup": "é" }', 'latin1'), /not valid UTF-8/],
  ];
  for (const [config, message] of mistakes)
    it(`says: ${message.source.replaceAll('\\', '')}`, async () => {
      const content = typeof config === 'string' || Buffer.isBuffer(config) ? config : JSON.stringify(config);
      const error = await load({ [FILE]: content }).catch((error) => error);
      assert.ok(error instanceof UserError);
      assert.match(error.message, message);
      assert.ok(error.message.includes(FILE));
    });

  it('has a JSON schema that is up to date', () => {
    execFileSync(process.execPath, ['--import=tsx', 'scripts/schema.ts', '--check'], { cwd: PROJECT_ROOT });
  });

  describe('extends', () => {
    const base = JSON.stringify({
      checks: [unit, { name: 'lint', command: './lint' }],
      protected: ['a'],
      budget: { minutes: 1, costUsd: 1 },
    });

    it('replaces checks by name and adds up lists', async () => {
      const own = {
        extends: 'tools/base.json',
        checks: [{ ...unit, command: './own' }],
        protected: ['b'],
        budget: { minutes: 2 },
      };
      const project = await load({ 'tools/base.json': base, ...configured(own) });
      assert.deepEqual(
        project.checks.map(({ command }) => command),
        ['./own', './lint'],
      );
      assert.deepEqual([project.protected, project.budget], [['a', 'b'], { minutes: 2, costUsd: 1 }]);
      assert.deepEqual(project.configFiles, [FILE, 'tools/base.json']);
    });

    it('reaches above a package, but only within its repository', async () => {
      const folder = makeFolder({ 'base.json': base, [`api/${FILE}`]: '{ "extends": "../base.json" }' });
      const workspace = await openWorkspace(path.join(folder, 'api'));
      await assert.rejects(loadProject(workspace), /leads outside the repository/);
      commitAll(folder);
      assert.equal((await loadProject(workspace)).checks.length, 2);
    });

    it('follows no symlink out', async () => {
      const folder = makeFolder(configured({ extends: 'link.json' }));
      fs.symlinkSync(path.join(makeFolder({ 'base.json': base }), 'base.json'), path.join(folder, 'link.json'));
      await assert.rejects(loadProject(await openWorkspace(folder)), /leads outside the repository/);
    });

    it('names the file that holds a mistake', async () => {
      await assert.rejects(
        load({ 'base.json': '{ "model": "x" }', ...configured({ extends: 'base.json' }) }),
        / base.json: "model" is a personal/,
      );
    });
  });
});
