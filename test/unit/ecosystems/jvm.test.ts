import assert from 'node:assert/strict';
import { diagnoseEnvironment } from '../../../src/checks/environment';
import { read } from '../checks/support';
import { commands, load } from '../config/projects';
import { workflow } from '../config/workflows';

const PARENT = { 'pom.xml': '<modules><module>core</module><module>app</module></modules>', 'app/pom.xml': '' };
const SHADE = '<plugin><artifactId>maven-shade-plugin</artifactId></plugin>';

describe('Maven', () => {
  it("packages the modules where one may need another's jar", async () => {
    const [{ command, focus }] = (await load({ ...PARENT, 'core/pom.xml': SHADE })).checks;
    assert.equal(command, 'mvn -B --fail-at-end package -Dmaven.javadoc.skip=true');
    assert.equal(focus, `${command} -Dtest={tests} -Dsurefire.failIfNoSpecifiedTests=false`);
  });

  it('lets ModiTect replace the jar of the run before', async () => {
    const [{ command }] = (await load({ ...PARENT, 'core/pom.xml': SHADE.replace('maven-shade', 'moditect-maven') }))
      .checks;
    assert.match(command, / package .*-DoverwriteExistingFiles=true$/);
  });

  it('otherwise goes no further than the tests', async () => {
    const unused = { 'core/pom.xml': `<!-- ${SHADE} -->`, 'core/src/it/sample/pom.xml': SHADE };
    for (const files of [{ 'pom.xml': SHADE }, { ...PARENT, ...unused }])
      assert.deepEqual(await commands(files), { test: 'mvn -B --fail-at-end test' });
  });

  describe('with integration tests', () => {
    const IT = 'src/test/java/shop/CartIT.java';
    const project = (goal, source = '', more = '') => ({
      'pom.xml': `${more}<plugin><artifactId>maven-failsafe-plugin</artifactId><goal>integration-test</goal></plugin>`,
      [IT]: source,
      ...workflow([`mvn ${goal}`]),
    });

    it('runs them where CI does and they need nothing', async () => {
      assert.deepEqual(await commands(project('verify')), {
        test: 'mvn -B --fail-at-end test',
        integration: 'mvn -B --fail-at-end test-compile failsafe:integration-test failsafe:verify',
      });
      const { checks } = await load(project('verify', 'parse("https://example.com/");'));
      assert.deepEqual(
        checks.map(({ final }) => final),
        [false, true],
      );
    });

    it('otherwise names them', async () => {
      const others = [
        project('test'),
        project('verify -DskipITs'),
        project('verify && docker compose down'),
        project('verify', 'connect("jdbc:postgresql://db/shop");'),
        project('verify', '', '<phase>pre-integration-test</phase>'),
      ];
      for (const files of others) {
        const { checks, leftOut } = await load(files);
        assert.equal(checks.length, 1);
        assert.ok(leftOut[0].what.endsWith(`integration tests such as ${IT}`));
      }
    });
  });

  it('blames the machine for a JDK of the wrong version', async () => {
    const result = await read('[ERROR] error: Source option 5 is no longer supported. Use 7 or later.\n');
    const { message } = await diagnoseEnvironment(result.check, result, result.workspace);
    assert.match(message, /another version of the JDK/);
  });
});
