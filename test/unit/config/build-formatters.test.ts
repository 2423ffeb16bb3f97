import assert from 'node:assert/strict';
import { commands } from './projects';

const plugin = (name, goal) => `<plugin><artifactId>${name}</artifactId><goal>${goal}</goal></plugin>`;
const MAVEN = 'mvn -B --fail-at-end test';

describe('a formatter that a build starts', () => {
  it('is skipped in Maven, unless it only checks', async () => {
    const withPom = async (pom) => (await commands({ 'pom.xml': pom })).test;
    assert.equal(await withPom(plugin('spotless-maven-plugin', 'apply')), `${MAVEN} -Dspotless.apply.skip=true`);
    assert.equal(await withPom(plugin('fmt-maven-plugin', 'check') + plugin('other', 'format')), MAVEN);
    assert.equal(await withPom(`<!-- ${plugin('fmt-maven-plugin', 'format')} -->`), MAVEN);
  });

  it('is excluded in Gradle', async () => {
    const { test } = await commands({ 'build.gradle': 'compileJava.dependsOn spotlessApply\n' });
    assert.match(test, /^gradle cleanTest test .* --exclude-task=spotlessApply$/);
  });

  it('is skipped too if it installs a git hook', async () => {
    const maven = await commands({ 'pom.xml': plugin('git-build-hook-maven-plugin', 'install') });
    assert.equal(maven.test, `${MAVEN} -Dgitbuildhook.install.skip=true`);
    const gradle = await commands({ 'build.gradle': 'test.dependsOn installGitHooks\n' });
    assert.match(gradle.test, / --exclude-task=installGitHooks$/);
  });

  it('only checks in .NET', async () => {
    const shared = { 'Directory.Build.props': '<PackageReference Include="CSharpier.MsBuild" />' };
    assert.match((await commands({ 'A.Tests.csproj': '<Project />', ...shared })).test, / -p:CSharpier_Check=true /);
  });
});
