import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertOutcome, openProject, waitFor } from '../../support/cli';
import { attend } from '../../support/engine';
import { git, makeFolder } from '../../support/folders';
import { STAND_IN_NEEDS, standInGibil } from '../../support/gibil';
import { requires } from '../../support/requires';
import { propose, replace } from '../../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop, tryRate } from '../../support/shop';
import { SANDBOX_NEEDS } from './harness';

const GIBIL = ['--backend', 'gibil'];
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const checkedBy = (command) => ({ ...shop, ...configFile({ checks: [{ ...UNIT, command }] }) });

/** By default the check can pass only on a VM. */
async function onGibil(steps, command = `test -e /root/.gibil-ready && ${UNIT.command}`) {
  const cloud = standInGibil();
  const project = await openProject(checkedBy(command), steps, { env: cloud.env });
  return { cloud, project, created: () => cloud.calls().filter((call) => call.verb === 'create').length };
}

describe('a run on gibil', () => {
  requires(STAND_IN_NEEDS);

  it('fixes the local files, with local paths for the model, and destroys its VM', async () => {
    const { cloud, project } = await onGibil([repair]);
    assertOutcome(await project.run(...GIBIL), 'green');
    assert.equal(project.read('src/shipping.js'), REPAIRED);
    assert.match(project.requests[0].text, /[( ]test\/shipping\.test\.js:10/);
    assert.doesNotMatch(project.requests[0].text, /\/root\/project/);
    assert.deepEqual(cloud.machines(), []);
  });

  it('counts the tests once when the VM is lost in the middle of a check', async () => {
    let lost = false;
    const { cloud, project } = await onGibil([], `${UNIT.command}; until test -e /root/go; do sleep 0.1; done`);
    project.write({ 'src/shipping.js': REPAIRED });
    const result = attend(project, {
      settings: { backend: 'gibil' },
      onEvent({ type, data }) {
        if (type !== 'output' || !data.includes('duration_ms')) return;
        const [name] = cloud.machines();
        if (lost) return fs.writeFileSync(cloud.pathOn(name, '/root/go'), '');
        lost = true;
        cloud.lose(name);
      },
    });
    assert.deepEqual((await result).checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
  });

  it('names a missing toolchain before any model request', async () => {
    const { cloud, project } = await onGibil([repair], 'rare-tool test');
    const result = await project.run(...GIBIL);
    assertOutcome(result, 'error');
    assert.match(result.reason, /The VM has no rare-tool/);
    assert.deepEqual([project.requests, cloud.machines()], [[], []]);
  });

  it('sweeps up the VM of a run that was killed', async () => {
    const { cloud, project, created } = await onGibil([() => void killed.child.kill('SIGKILL'), repair]);
    const killed = project.start('run', ...GIBIL);
    await killed.ended;
    assert.equal(cloud.machines().length, 1);
    assertOutcome(await project.run(...GIBIL), 'green');
    assert.deepEqual([created(), cloud.machines()], [2, []]);
  });

  it('destroys its VM on Ctrl+C in the middle of a check', async () => {
    const { cloud, project } = await onGibil([], 'touch /root/begun; sleep 900');
    const { child, ended } = project.start('run', '--json', ...GIBIL);
    await waitFor('the check', () => cloud.machines().some((name) => fs.existsSync(cloud.pathOn(name, '/root/begun'))));
    child.kill('SIGINT');
    assertOutcome((await ended).json, 'cancelled');
    assert.deepEqual(cloud.machines(), []);
  });

  it('with --rehearse writes nothing until a patch has passed', async () => {
    let onDiskMeanwhile;
    const second = () => {
      onDiskMeanwhile = project.read('src/shipping.js');
      return propose(
        'Undo the rate, add the fee',
        replace('src/shipping.js', 'RATE = 121;', 'RATE = 120;'),
        replace('src/shipping.js', BUG, REPAIR),
      );
    };
    const { cloud, project } = await onGibil([tryRate(120, 121), second]);
    const result = await project.run(...GIBIL, '--rehearse');
    assertOutcome(result, 'green');
    assert.match(project.requests[1].latest, /2057/);
    assert.equal(onDiskMeanwhile, SHIPPING);
    assert.equal(project.read('src/shipping.js'), REPAIRED);
    assert.equal(result.checkpoints.length, 1);
    assert.deepEqual(cloud.machines(), []);
  });

  it('with --candidates 2 tries both at once and takes the smaller', async () => {
    const wordy = `const byWeight = weight * RATE;\n  const total = BASE_FEE + byWeight;\n  return total;`;
    // Neither is answered until both have asked, which only attempts that run at once can do.
    const together = (reply) => () => waitFor('both requests', () => project.requests.length >= 2 && reply);
    const steps = [propose('Spell it out', replace('src/shipping.js', BUG, wordy)), repair].map(together);
    const { cloud, project, created } = await onGibil(steps);
    assertOutcome(await project.run(...GIBIL, '--candidates', '2'), 'green');
    assert.equal(project.read('src/shipping.js'), REPAIRED);
    assert.deepEqual([created(), cloud.machines()], [2, []]);
  });
});

describe('a run in the sandbox', () => {
  requires(...SANDBOX_NEEDS);

  it('reaches green, and changes nothing but the fix', async () => {
    const outside = makeFolder();
    const project = await openProject(checkedBy(`touch ${outside}/file .git/planted; ${UNIT.command}`), [repair]);
    assertOutcome(await project.run('--backend', 'sandbox'), 'green');
    assert.equal(git(project.root, 'status', '--porcelain'), ' M src/shipping.js\n');
    assert.deepEqual([fs.readdirSync(outside), fs.existsSync(path.join(project.root, '.git/planted'))], [[], false]);
  });

  it('leaves no placeholder when it is killed', async () => {
    const project = await openProject(checkedBy('touch begun; sleep 900'));
    const expected = [...fs.readdirSync(project.root), 'begun'].sort().join();
    const { child } = project.start('run', '--backend', 'sandbox');
    await waitFor('the check', () => fs.existsSync(path.join(project.root, 'begun')));
    child.kill('SIGKILL');
    await waitFor('the placeholders to go', () => fs.readdirSync(project.root).sort().join() === expected);
  });
});
