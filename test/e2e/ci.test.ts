import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { assertOutcome, openProject } from '../support/cli';
import { PROJECT_ROOT, commitAll, git, makeFolder, readText, writeFiles } from '../support/folders';
import { FORGE_TOKEN, openForge } from '../support/forge';
import { requires } from '../support/requires';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop } from '../support/shop';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const BRANCH = 'fix-until-green/main';
const OUTER_CI = {
  GITHUB_ACTIONS: undefined,
  GITLAB_CI: undefined,
  JENKINS_URL: undefined,
  GITHUB_TOKEN: undefined,
  GH_TOKEN: undefined,
};

/** A failed build of `main`, with a bare remote, a forge, and the two jobs that repair it. */
async function failedBuild({
  files = shop,
  steps = [repair],
  system = 'github',
  source = 'team/shop',
  branch = 'main',
  setUp = undefined,
} = {}) {
  const project = await openProject(files, steps, { env: OUTER_CI });
  setUp?.(project.root);
  const [remote, scratch, forge] = [makeFolder(), makeFolder(), await openForge()];
  git(remote, 'clone', '--quiet', '--bare', project.root, '.');
  const commit = git(project.root, 'rev-parse', 'HEAD').trim();
  writeFiles(scratch, {
    'event.json': JSON.stringify({
      workflow_run: { head_branch: branch, head_sha: commit, head_repository: { full_name: source } },
    }),
  });
  const systems = {
    github: {
      GITHUB_ACTIONS: 'true',
      GITHUB_API_URL: forge.url,
      GITHUB_REPOSITORY: 'team/shop',
      GITHUB_EVENT_PATH: `${scratch}/event.json`,
      GITHUB_STEP_SUMMARY: `${scratch}/summary.md`,
    },
    gitlab: {
      GITLAB_CI: 'true',
      CI_SERVER_URL: forge.url,
      CI_PROJECT_ID: '7',
      CI_COMMIT_BRANCH: branch,
      CI_COMMIT_SHA: commit,
    },
    jenkins: { JENKINS_URL: 'https://jenkins.example', GIT_BRANCH: `origin/${branch}`, GIT_COMMIT: commit },
  };
  Object.assign(project.env, systems[system]);
  const out = path.join(scratch, 'result');
  return {
    ...{ project, remote, scratch, forge, commit, out },
    async repair(...words: string[]) {
      git(project.root, 'checkout', '--quiet', '.');
      return (await project.cli('ci', '--json', '--out', out, ...words)).json;
    },
    async publish(...words: string[]) {
      const clone = makeFolder();
      git(clone, 'clone', '--quiet', remote, '.');
      for (const hook of ['pre-push', 'reference-transaction']) {
        fs.mkdirSync(`${clone}/.git/hooks`, { recursive: true });
        fs.writeFileSync(`${clone}/.git/hooks/${hook}`, `#!/bin/sh\ntouch '${scratch}/hook-ran'\n`, { mode: 0o755 });
      }
      const variable = system === 'gitlab' ? 'GITLAB_TOKEN' : 'GITHUB_TOKEN';
      project.env[variable] = FORGE_TOKEN;
      const { ended } = project.start('ci', 'publish', '--json', '--cwd', clone, '--from', out, ...words);
      delete project.env[variable];
      return (await ended).json;
    },
  };
}

const LOCAL = ['--backend', 'local'];

describe('CI repair', () => {
  describe('by default', () => {
    requires('bwrap --version', 'socat -V', 'rg --version');

    it('repairs in the sandbox, and opens a draft on a new branch without running a hook', async () => {
      const build = await failedBuild();
      writeFiles(build.scratch, { 'job.log': 'Error: only the runner saw this\n' });
      const result = await build.repair('--log', `${build.scratch}/job.log`);
      assertOutcome(result, 'green');
      assert.match(build.project.requests[0].text, /only the runner saw this/);
      assert.equal((await build.project.cli('show', 'last', '--json')).json.events[0].backend, 'sandbox');

      assertOutcome(await build.publish(), 'opened');
      const [{ head, base, draft, title, body }] = build.forge.requests;
      assert.deepEqual([head, base, draft, title], [BRANCH, 'main', true, 'Add the base fee']);
      assert.equal(body, readText(build.out, 'report.md'));
      assert.equal(git(build.remote, 'show', `${BRANCH}:${FILE}`), REPAIRED);
      assert.equal(git(build.remote, 'rev-parse', 'main', `${BRANCH}^`), `${build.commit}\n`.repeat(2));
      assert.ok(!fs.existsSync(`${build.scratch}/hook-ran`));
    });
  });

  it('updates its merge request on a second run, but never over a commit by someone else', async () => {
    const build = await failedBuild({ system: 'gitlab' });
    await build.repair(...LOCAL);
    assertOutcome(await build.publish(), 'opened');
    await build.repair(...LOCAL);
    fs.appendFileSync(`${build.out}/report.md`, '\n/merge\n');
    assertOutcome(await build.publish(), 'updated');
    assert.deepEqual(build.forge.calls, ['GET', 'POST', 'GET', 'PUT']);
    const [{ title, description, target_branch }] = build.forge.requests;
    assert.deepEqual([title, target_branch], ['Draft: Add the base fee', 'main']);
    assert.doesNotMatch(description, /^\/merge/m);

    git(build.project.root, 'commit', '--quiet', '--all', '--message=Mine');
    git(build.project.root, 'push', '--quiet', '--force', build.remote, `HEAD:${BRANCH}`);
    assert.match((await build.publish()).reason, /Someone has committed/);
    assert.equal(git(build.remote, 'log', '-1', '--format=%s', BRANCH), 'Mine\n');
  });

  it('publishes from Jenkins to the forge that it is given, and leaves a request that is no longer a draft', async () => {
    const build = await failedBuild({ system: 'jenkins' });
    const where = ['--forge', 'github', '--repo', 'team/shop', '--api-url', build.forge.url];
    await build.repair(...LOCAL);
    assert.match((await build.publish()).reason, /--forge/);
    assertOutcome(await build.publish(...where), 'opened');
    assertOutcome(await build.publish(...where), 'updated');
    build.forge.requests[0].draft = false;
    assertOutcome(await build.publish(...where), 'skipped');
  });

  it('publishes no fix that lies inside a submodule, whatever the bundle says', async () => {
    const build = await failedBuild({
      files: Object.fromEntries(Object.entries(shop).filter(([file]) => file !== FILE)),
      steps: [propose('Add it', replace(FILE, '', REPAIRED))],
      setUp(root) {
        git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', commitAll(makeFolder()), 'src');
        git(root, 'commit', '--message=Add a submodule');
      },
    });
    assertOutcome(await build.repair(...LOCAL), 'green');
    const skipped = await build.publish();
    assertOutcome(skipped, 'skipped');
    assert.match(skipped.reason, /shipping\.js inside the submodule src/);

    const silent = { ...JSON.parse(readText(build.out, 'result.json')), unpublishable: undefined };
    writeFiles(build.out, { 'result.json': JSON.stringify(silent) });
    assertOutcome(await build.publish(), 'error');
    assert.deepEqual([build.forge.calls, git(build.remote, 'branch')], [[], '* main\n']);
  });

  const flakyCheck = () => ({ ...UNIT, command: `mkdir '${makeFolder()}/once' && exit 1; ${UNIT.command}` });
  const notGreen = {
    flaky: () => ({ files: { ...shop, [FILE]: REPAIRED, ...configFile({ checks: [flakyCheck()] }) } }),
    stalled: () => ({ steps: [{ text: 'It is fixed.' }] }),
    'not-reproduced': () => ({ files: { ...shop, [FILE]: REPAIRED } }),
  };
  for (const [outcome, setting] of Object.entries(notGreen)) {
    it(`puts a run that ends ${outcome} in the job summary, and publishes nothing`, async () => {
      const build = await failedBuild(setting());
      assertOutcome(await build.repair(...LOCAL), outcome);
      assert.match(readText(build.scratch, 'summary.md'), new RegExp(outcome.replace('-', ' '), 'i'));
      assertOutcome(await build.publish(), 'skipped');
      assert.deepEqual([build.forge.calls, git(build.remote, 'branch')], [[], '* main\n']);
    });
  }

  it('refuses a fork, its own branch, and a token beside the model', async () => {
    const fork = await failedBuild({ source: 'stranger/shop' });
    for (const { reason } of [await fork.repair(), await fork.publish()]) assert.match(reason, /fork/);
    const own = await failedBuild({ branch: BRANCH });
    for (const { reason } of [await own.repair(), await own.publish()]) assert.match(reason, /itself a repair/);
    const exposed = await failedBuild();
    exposed.project.env.GITHUB_TOKEN = FORGE_TOKEN;
    assert.match((await exposed.repair()).reason, /GITHUB_TOKEN/);
  });

  it("does not take the first job's word for what the patch touches", async () => {
    const build = await failedBuild();
    await build.repair(...LOCAL);
    const patch =
      'diff --git a/.github/workflows/x.yml b/.github/workflows/x.yml\nnew file mode 100644\n--- /dev/null\n+++ b/.github/workflows/x.yml\n@@ -0,0 +1 @@\n+on: push\n';
    writeFiles(build.out, { 'fix.patch': patch });
    assert.match((await build.publish()).reason, /not the patch that was checked/);
    const patchSha256 = createHash('sha256').update(patch).digest('hex');
    writeFiles(build.out, {
      'result.json': JSON.stringify({ ...JSON.parse(readText(build.out, 'result.json')), patchSha256 }),
    });
    assert.match((await build.publish()).reason, /does not pass the guards/);
    assert.equal(git(build.remote, 'branch'), '* main\n');
  });

  describe('the GitHub example', () => {
    requires('actionlint --version');

    it("passes actionlint, against this action's own inputs", () => {
      const workflow = readText(PROJECT_ROOT, 'examples/ci/github.yml').replaceAll('OWNER/fix-until-green@main', './');
      const folder = makeFolder({
        '.github/workflows/repair.yml': workflow,
        'action.yml': readText(PROJECT_ROOT, 'action.yml'),
      });
      git(folder, 'init', '--quiet');
      assert.equal(execFileSync('actionlint', { cwd: folder, encoding: 'utf8' }), '');
    });
  });
});
